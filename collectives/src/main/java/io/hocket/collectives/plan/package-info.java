/// The language of algorithms: a call's shape goes in, and one rank's steps come out. Nothing here touches data.
@NullMarked
package io.hocket.collectives.plan;

import org.jspecify.annotations.NullMarked;
