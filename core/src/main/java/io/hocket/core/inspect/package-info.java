/// What a rank shows of itself: its status page, its threads, and its events for JFR.
@NullMarked
package io.hocket.core.inspect;

import org.jspecify.annotations.NullMarked;
