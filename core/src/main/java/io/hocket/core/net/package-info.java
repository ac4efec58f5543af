/// This host's place on the network: which addresses and ports Hocket uses there.
@NullMarked
package io.hocket.core.net;

import org.jspecify.annotations.NullMarked;
