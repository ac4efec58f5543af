package io.hocket.core.transport;

import io.hocket.core.Component;
import io.hocket.core.Setting;

/// A kind of [Transport].
public interface TransportProvider extends Component {
    Setting<String> CHOICE =
            Setting.text("hocket.transport", AUTOMATIC, "The transports to try, in order, separated by commas");

    /// Opens this process's endpoint, with its memory sized for a job of `ranks`.
    Transport open(int ranks);
}
