/// How ranks that another launcher started find each other over TCP, and learn of each other's failures.
@NullMarked
package io.hocket.runtime.rendezvous;

import org.jspecify.annotations.NullMarked;
