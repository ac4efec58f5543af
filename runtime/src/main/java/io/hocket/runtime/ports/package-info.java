/// Where the roots of two jobs that were started apart meet, to swap what their ranks need to reach each other.
@NullMarked
package io.hocket.runtime.ports;

import org.jspecify.annotations.NullMarked;
