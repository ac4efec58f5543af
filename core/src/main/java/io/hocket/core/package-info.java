/// What the modules share: settings, components, and the way from the API to the runtime.
@NullMarked
package io.hocket.core;

import org.jspecify.annotations.NullMarked;
