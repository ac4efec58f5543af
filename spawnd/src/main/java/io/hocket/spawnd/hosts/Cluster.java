package io.hocket.spawnd.hosts;

import java.util.List;

/// The hosts of a job, and how they are used.
public record Cluster(List<Host> hosts, Slots.MapBy mapBy, LaunchAgent agent) {}
