/// The `hocket` command.
@NullMarked
package io.hocket.cli;

import org.jspecify.annotations.NullMarked;
