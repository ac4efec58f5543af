/// JUnit 5 tests that run on several processes. See [io.hocket.junit.RanksTest].
@NullMarked
package io.hocket.junit;

import org.jspecify.annotations.NullMarked;
