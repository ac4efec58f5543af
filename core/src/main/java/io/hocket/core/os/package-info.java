/// Every call to the operating system.
@NullMarked
package io.hocket.core.os;

import org.jspecify.annotations.NullMarked;
