package io.hocket.control;

import java.util.List;

/// A rank's place on the control plane.
///
/// @param endpoints the endpoint of each rank of the job
public record Seat(ControlClient client, List<Integer> endpoints) {}
