package mpi;

import io.hocket.HocketException;
import io.hocket.Type;
import io.hocket.mpi.Groups;
import io.hocket.mpi.Session;
import io.hocket.mpi.TypeMap;
import io.hocket.mpi.Unit;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// MPI's start and end, and its constants and predefined objects. The numbers are MPJ Express's, which also leaves most
/// of these fields without `final`.
@SuppressWarnings("NonFinalStaticField")
public class MPI {
    private static final Set<String> DEVICES = Set.of(Lifetime.DEVICE, "niodev", "hybdev", "mxdev", "native");
    private static final int LEADING_ARGUMENTS = 3;

    public static Intracomm COMM_WORLD = new Intracomm(null);
    public static Comm COMM_SELF = new Intracomm(null);
    public static @Nullable Comm COMM_NULL;
    public static Group GROUP_EMPTY = new Group(Groups.EMPTY);
    public static @Nullable Group GROUP_NULL;
    public static Request REQUEST_NULL = new Request(null, null);
    public static Status EMPTY_STATUS = new Status();
    public static Errhandler ERRORS_ARE_FATAL = new Errhandler();
    public static Errhandler ERRORS_RETURN = new Errhandler();

    public static final int NUM_OF_PROCESSORS = Runtime.getRuntime().availableProcessors();
    public static final int IDENT = 0;
    public static final int SIMILAR = 1;
    public static final int UNEQUAL = 2;
    public static final int CONGRUENT = 3;
    public static int UNDEFINED = -1;
    public static int ANY_SOURCE = Comm.ANY;
    public static int ANY_TAG = Comm.ANY;
    public static int PROC_NULL = Comm.NO_RANK;
    public static int GRAPH = 1;
    public static int CART = 2;
    public static int THREAD_SINGLE = 1;
    public static int THREAD_FUNNELED = 2;
    public static int THREAD_SERIALIZED = 3;
    public static int THREAD_MULTIPLE = 4;
    public static int TAG_UB = 0;
    public static int HOST = 1;
    public static int IO = 2;
    public static int BSEND_OVERHEAD = 0;
    public static int SEND_OVERHEAD = 0;
    public static int RECV_OVERHEAD = 0;

    public static Datatype NULL = Datatype.of(TypeMap.of(Type.BYTE).repeated(0));
    public static Datatype LB = Datatype.of(TypeMap.LOWER_BOUND);
    public static Datatype UB = Datatype.of(TypeMap.UPPER_BOUND);
    public static Datatype BYTE = Datatype.of(TypeMap.of(Type.BYTE));
    public static Datatype CHAR = Datatype.of(TypeMap.of(Type.CHAR));
    public static Datatype SHORT = Datatype.of(TypeMap.of(Type.SHORT));
    public static Datatype BOOLEAN = Datatype.of(TypeMap.of(Type.BOOLEAN));
    public static Datatype INT = Datatype.of(TypeMap.of(Type.INT));
    public static Datatype LONG = Datatype.of(TypeMap.of(Type.LONG));
    public static Datatype FLOAT = Datatype.of(TypeMap.of(Type.FLOAT));
    public static Datatype DOUBLE = Datatype.of(TypeMap.of(Type.DOUBLE));
    public static Datatype PACKED = Datatype.of(TypeMap.of(Type.BYTE));
    public static Datatype OBJECT = Datatype.of(TypeMap.of(Type.OBJECT));
    public static Datatype SHORT2 = Datatype.of(TypeMap.pair(Type.SHORT, Type.SHORT, Unit.PAIR));
    public static Datatype INT2 = Datatype.of(TypeMap.pair(Type.INT, Type.INT, Unit.PAIR));
    public static Datatype LONG2 = Datatype.of(TypeMap.pair(Type.LONG, Type.LONG, Unit.PAIR));
    public static Datatype FLOAT2 = Datatype.of(TypeMap.pair(Type.FLOAT, Type.FLOAT, Unit.PAIR));
    public static Datatype DOUBLE2 = Datatype.of(TypeMap.pair(Type.DOUBLE, Type.DOUBLE, Unit.PAIR));

    public static Op MAX = new Op(io.hocket.Op.MAX);
    public static Op MIN = new Op(io.hocket.Op.MIN);
    public static Op SUM = new Op(io.hocket.Op.SUM);
    public static Op PROD = new Op(io.hocket.Op.PRODUCT);
    public static Op LAND = new Op(io.hocket.Op.LOGICAL_AND);
    public static Op BAND = new Op(io.hocket.Op.BITWISE_AND);
    public static Op LOR = new Op(io.hocket.Op.LOGICAL_OR);
    public static Op BOR = new Op(io.hocket.Op.BITWISE_OR);
    public static Op LXOR = new Op(io.hocket.Op.LOGICAL_XOR);
    public static Op BXOR = new Op(io.hocket.Op.BITWISE_XOR);
    public static Op MINLOC = new Op(io.hocket.Op.MIN_LOCATION);
    public static Op MAXLOC = new Op(io.hocket.Op.MAX_LOCATION);

    private static Errhandler errhandler = ERRORS_RETURN;

    /// Creates an object that has no use: every member is static.
    public MPI() {}

    /// Joins the job, and returns the program's own arguments: `argv` without the three that the launcher put first.
    /// It may be called again after [#Finalize].
    public static String[] Init(String[] argv) throws MPIException {
        try {
            Lifetime.begin();
        } catch (HocketException e) {
            throw new MPIException(e);
        }
        boolean launched =
                argv != null && argv.length >= LEADING_ARGUMENTS && DEVICES.contains(argv[LEADING_ARGUMENTS - 1]);
        return launched ? Arrays.copyOfRange(argv, LEADING_ARGUMENTS, argv.length) : argv;
    }

    /// The same as [#Init], which allows any number of threads.
    public static String[] initThread(int required, int provided, String[] argv) {
        return Init(argv);
    }

    /// Returns whether this thread called [#Init].
    public static boolean isMainThread() {
        return Thread.currentThread().equals(Lifetime.mainThread());
    }

    /// Returns [#THREAD_MULTIPLE].
    public static int queryThread() {
        return THREAD_MULTIPLE;
    }

    /// Waits until every rank has called this. The rank leaves its job when the program ends.
    public static void Finalize() throws MPIException {
        try {
            Lifetime.end();
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    /// Returns whether [#Init] has been called since the last [#Finalize].
    public static boolean Initialized() throws MPIException {
        return Lifetime.mainThread() != null;
    }

    /// Does nothing. Buffered sends need no buffer, and are not limited by its size.
    public static void Buffer_attach(ByteBuffer buffer) throws MPIException {}

    /// Waits until every buffered message has left.
    public static void Buffer_detach() throws MPIException {
        try {
            Lifetime.session().awaitBuffered();
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    /// Returns the name of this host.
    public static String Get_processor_name() throws MPIException {
        return Lifetime.session().process().host();
    }

    /// Keeps a handler for [#Errorhandler_get].
    public static void Errorhandler_set(Errhandler handler) throws MPIException {
        errhandler = handler;
    }

    /// Returns the handler that was set.
    public static Errhandler Errorhandler_get() throws MPIException {
        return errhandler;
    }

    /// Returns seconds since some time in the past, which differs between ranks.
    public static double Wtime() throws MPIException {
        return Session.seconds();
    }

    /// Returns the resolution of [#Wtime].
    public static double Wtick() throws MPIException {
        return Session.TICK_SECONDS;
    }
}
