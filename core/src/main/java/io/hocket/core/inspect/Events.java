package io.hocket.core.inspect;

import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Threshold;
import jdk.jfr.Timespan;

/// Hocket's events for JFR. Loading one starts parts of JFR, so that is left until it is known to run.
public final class Events {
    public static final String WAIT = "io.hocket.Wait";
    public static final String TOTALS = "io.hocket.Totals";
    public static final String SENT = "io.hocket.Sent";
    public static final int THRESHOLD_MICROS = 100;

    private Events() {}

    @Name(WAIT)
    @Label("Wait")
    @Description("A thread waits in a call")
    @Category("Hocket")
    @Threshold(THRESHOLD_MICROS + " us")
    public static final class Wait extends Event {
        @Label("Process")
        public String process = "";

        @Label("Kind")
        public String kind = "";

        @Label("Waits")
        public String what = "";
    }

    @Name(TOTALS)
    @Label("Totals")
    @Description("A rank's times since it joined its job")
    @Category("Hocket")
    @StackTrace(false)
    public static final class Totals extends Event {
        @Label("Process")
        public String process = "";

        @Label("Ranks")
        public int size;

        @Label("Host")
        public String host = "";

        @Label("Program")
        public String program = "";

        @Label("Spawned")
        public boolean spawned;

        @Label("In the Job")
        @Timespan
        public long elapsed;

        @Label("Waiting")
        @Timespan
        public long waited;
    }

    @Name(SENT)
    @Label("Sent")
    @Description("What a rank has sent to one peer since they were connected")
    @Category("Hocket")
    @StackTrace(false)
    public static final class Sent extends Event {
        @Label("Process")
        public String process = "";

        @Label("Peer")
        public String peer = "";

        @Label("Link")
        public int link;

        @Label("Messages")
        public long messages;

        @Label("Bytes")
        @DataAmount
        public long bytes;
    }
}
