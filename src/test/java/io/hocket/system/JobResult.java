package io.hocket.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/// How a command ended, and what it wrote.
public record JobResult(int status, String stdout, String stderr) {
    public List<String> lines() {
        return stdout.lines().toList();
    }

    /// Asserts that the status is 0 and that nothing was written to standard error.
    public JobResult assertSuccess() {
        assertThat(stderr).as("standard error, with status %d", status).isEmpty();
        assertThat(status).as("the status of %s", this).isZero();
        return this;
    }

    /// Asserts the status, and that standard error holds each of `messages` exactly once.
    public JobResult assertFailure(int expectedStatus, String... messages) {
        assertThat(status).as("the status of %s", this).isEqualTo(expectedStatus);
        for (String message : messages) assertThat(stderr).containsOnlyOnce(message);
        return this;
    }
}
