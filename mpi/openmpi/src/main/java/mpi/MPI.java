package mpi;

import io.hocket.Type;
import io.hocket.mpi.Endpoint;
import io.hocket.mpi.Groups;
import io.hocket.mpi.Session;
import io.hocket.mpi.TypeMap;
import io.hocket.mpi.Unit;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.LinkedHashMap;
import org.jspecify.annotations.Nullable;

/// MPI's start and end, its constants and predefined objects, and the making of buffers. The numbers are Open MPI's.
public final class MPI {
    public static final Errhandler ERRORS_ARE_FATAL = Errhandler.FATAL;
    public static final Errhandler ERRORS_ABORT = Errhandler.ABORT;
    public static final Errhandler ERRORS_RETURN = Errhandler.RETURN;

    public static final Intracomm COMM_WORLD = predefined("MPI_COMM_WORLD");
    public static final Intracomm COMM_SELF = predefined("MPI_COMM_SELF");
    public static final Request REQUEST_NULL = new Request(null, Errhandler.FATAL);
    public static final Group GROUP_EMPTY = new Group(Groups.EMPTY);
    public static final Info INFO_ENV = new Info(new LinkedHashMap<>());
    public static final Info INFO_NULL = new Info(null);

    // Ranks, tags and results.
    public static final int ANY_SOURCE = -1;
    public static final int ANY_TAG = -1;
    public static final int PROC_NULL = -2;
    public static final int ROOT = Endpoint.ROOT;
    public static final int UNDEFINED = -32766;
    public static final int IDENT = 0;
    public static final int CONGRUENT = 1;
    public static final int SIMILAR = 2;
    public static final int UNEQUAL = 3;
    public static final int CART = 1;
    public static final int GRAPH = 2;
    public static final int DIST_GRAPH = 3;

    // Thread levels. Hocket always provides the highest.
    public static final int THREAD_SINGLE = 0;
    public static final int THREAD_FUNNELED = 1;
    public static final int THREAD_SERIALIZED = 2;
    public static final int THREAD_MULTIPLE = 3;

    // The keys of predefined attributes.
    public static final int KEYVAL_INVALID = -1;
    public static final int TAG_UB = 0;
    public static final int HOST = 1;
    public static final int IO = 2;
    public static final int WTIME_IS_GLOBAL = 3;
    public static final int APPNUM = 4;
    public static final int LASTUSEDCODE = 5;
    public static final int UNIVERSE_SIZE = 6;
    public static final int WIN_BASE = 7;
    public static final int WIN_SIZE = 8;
    public static final int WIN_DISP_UNIT = 9;

    // The standard's version, and sizes that are enough for buffers.
    public static final int VERSION = 3;
    public static final int SUBVERSION = 1;
    public static final int BSEND_OVERHEAD = 128;
    public static final int MAX_OBJECT_NAME = 64;
    public static final int MAX_PORT_NAME = 1024;
    public static final int MAX_DATAREP_STRING = 128;
    public static final int MAX_INFO_KEY = 36;
    public static final int MAX_INFO_VAL = 256;

    // The shapes of distributed arrays, which no call takes.
    public static final int ORDER_C = 0;
    public static final int ORDER_FORTRAN = 1;
    public static final int DISTRIBUTE_BLOCK = 0;
    public static final int DISTRIBUTE_CYCLIC = 1;
    public static final int DISTRIBUTE_NONE = 2;
    public static final int DISTRIBUTE_DFLT_DARG = -1;

    // Files.
    public static final int MODE_CREATE = 1;
    public static final int MODE_RDONLY = 2;
    public static final int MODE_WRONLY = 4;
    public static final int MODE_RDWR = 8;
    public static final int MODE_DELETE_ON_CLOSE = 16;
    public static final int MODE_UNIQUE_OPEN = 32;
    public static final int MODE_EXCL = 64;
    public static final int MODE_APPEND = 128;
    public static final int MODE_SEQUENTIAL = 256;
    public static final int DISPLACEMENT_CURRENT = -54278278;
    public static final int SEEK_SET = 600;
    public static final int SEEK_CUR = 602;
    public static final int SEEK_END = 604;

    // Windows.
    public static final int MODE_NOCHECK = 1;
    public static final int MODE_NOPRECEDE = 2;
    public static final int MODE_NOPUT = 4;
    public static final int MODE_NOSTORE = 8;
    public static final int MODE_NOSUCCEED = 16;
    public static final int LOCK_EXCLUSIVE = 1;
    public static final int LOCK_SHARED = 2;

    // Error classes.
    public static final int SUCCESS = 0;
    public static final int ERR_BUFFER = 1;
    public static final int ERR_COUNT = 2;
    public static final int ERR_TYPE = 3;
    public static final int ERR_TAG = 4;
    public static final int ERR_COMM = 5;
    public static final int ERR_RANK = 6;
    public static final int ERR_REQUEST = 7;
    public static final int ERR_ROOT = 8;
    public static final int ERR_GROUP = 9;
    public static final int ERR_OP = 10;
    public static final int ERR_TOPOLOGY = 11;
    public static final int ERR_DIMS = 12;
    public static final int ERR_ARG = 13;
    public static final int ERR_UNKNOWN = 14;
    public static final int ERR_TRUNCATE = 15;
    public static final int ERR_OTHER = 16;
    public static final int ERR_INTERN = 17;
    public static final int ERR_IN_STATUS = 18;
    public static final int ERR_PENDING = 19;
    public static final int ERR_ACCESS = 20;
    public static final int ERR_AMODE = 21;
    public static final int ERR_ASSERT = 22;
    public static final int ERR_BAD_FILE = 23;
    public static final int ERR_BASE = 24;
    public static final int ERR_CONVERSION = 25;
    public static final int ERR_DISP = 26;
    public static final int ERR_DUP_DATAREP = 27;
    public static final int ERR_FILE_EXISTS = 28;
    public static final int ERR_FILE_IN_USE = 29;
    public static final int ERR_FILE = 30;
    public static final int ERR_INFO_KEY = 31;
    public static final int ERR_INFO_NOKEY = 32;
    public static final int ERR_INFO_VALUE = 33;
    public static final int ERR_INFO = 34;
    public static final int ERR_IO = 35;
    public static final int ERR_KEYVAL = 36;
    public static final int ERR_LOCKTYPE = 37;
    public static final int ERR_NAME = 38;
    public static final int ERR_NO_MEM = 39;
    public static final int ERR_NOT_SAME = 40;
    public static final int ERR_NO_SPACE = 41;
    public static final int ERR_NO_SUCH_FILE = 42;
    public static final int ERR_PORT = 43;
    public static final int ERR_QUOTA = 44;
    public static final int ERR_READ_ONLY = 45;
    public static final int ERR_RMA_CONFLICT = 46;
    public static final int ERR_RMA_SYNC = 47;
    public static final int ERR_SERVICE = 48;
    public static final int ERR_SIZE = 49;
    public static final int ERR_SPAWN = 50;
    public static final int ERR_UNSUPPORTED_DATAREP = 51;
    public static final int ERR_UNSUPPORTED_OPERATION = 52;
    public static final int ERR_WIN = 53;
    public static final int ERR_PROC_ABORTED = 74;
    public static final int ERR_LASTCODE = 92;
    public static final int ERR_SYSRESOURCE = -2;

    public static final Op MAX = new Op(io.hocket.Op.MAX);
    public static final Op MIN = new Op(io.hocket.Op.MIN);
    public static final Op SUM = new Op(io.hocket.Op.SUM);
    public static final Op PROD = new Op(io.hocket.Op.PRODUCT);
    public static final Op LAND = new Op(io.hocket.Op.LOGICAL_AND);
    public static final Op BAND = new Op(io.hocket.Op.BITWISE_AND);
    public static final Op LOR = new Op(io.hocket.Op.LOGICAL_OR);
    public static final Op BOR = new Op(io.hocket.Op.BITWISE_OR);
    public static final Op LXOR = new Op(io.hocket.Op.LOGICAL_XOR);
    public static final Op BXOR = new Op(io.hocket.Op.BITWISE_XOR);
    public static final Op MINLOC = new Op(io.hocket.Op.MIN_LOCATION);
    public static final Op MAXLOC = new Op(io.hocket.Op.MAX_LOCATION);
    public static final Op REPLACE = new Op(null);
    public static final Op NO_OP = new Op(null);

    public static final Datatype DATATYPE_NULL = new Datatype(null, Type.BYTE, "MPI_DATATYPE_NULL");
    public static final Datatype BYTE = basic(Type.BYTE, "MPI_BYTE");
    public static final Datatype CHAR = basic(Type.CHAR, "MPI_CHAR");
    public static final Datatype SHORT = basic(Type.SHORT, "MPI_SHORT");
    public static final Datatype BOOLEAN = basic(Type.BOOLEAN, "MPI_BOOLEAN");
    public static final Datatype INT = basic(Type.INT, "MPI_INT");
    public static final Datatype LONG = basic(Type.LONG, "MPI_LONG");
    public static final Datatype FLOAT = basic(Type.FLOAT, "MPI_FLOAT");
    public static final Datatype DOUBLE = basic(Type.DOUBLE, "MPI_DOUBLE");
    public static final Datatype PACKED = basic(Type.BYTE, "MPI_PACKED");
    public static final Datatype FLOAT_COMPLEX =
            new Datatype(TypeMap.pair(Type.FLOAT, Type.FLOAT, Unit.COMPLEX), Type.FLOAT, "MPI_FLOAT_COMPLEX");
    public static final Datatype DOUBLE_COMPLEX =
            new Datatype(TypeMap.pair(Type.DOUBLE, Type.DOUBLE, Unit.COMPLEX), Type.DOUBLE, "MPI_DOUBLE_COMPLEX");
    public static final Datatype INT2 = withIndex(Type.INT, Unit.PAIR, "MPI_2INT");
    public static final Datatype SHORT_INT = withIndex(Type.SHORT, Unit.SHORT_AND_INT, "MPI_SHORT_INT");
    public static final Datatype LONG_INT = withIndex(Type.LONG, Unit.LONG_AND_INT, "MPI_LONG_INT");
    public static final Datatype FLOAT_INT = withIndex(Type.FLOAT, Unit.FLOAT_AND_INT, "MPI_FLOAT_INT");
    public static final Datatype DOUBLE_INT = withIndex(Type.DOUBLE, Unit.DOUBLE_AND_INT, "MPI_DOUBLE_INT");

    public static final Int2 int2 = new Int2();
    public static final ShortInt shortInt = new ShortInt();
    public static final LongInt longInt = new LongInt();
    public static final FloatInt floatInt = new FloatInt();
    public static final DoubleInt doubleInt = new DoubleInt();

    /// Creates an object that has no use: every member is static.
    public MPI() {}

    private static Intracomm predefined(String name) {
        Intracomm comm = new Intracomm(null, Errhandler.FATAL);
        comm.rename(name);
        return comm;
    }

    private static Datatype basic(Type type, String name) {
        return new Datatype(TypeMap.of(type), type, name);
    }

    private static Datatype withIndex(Type value, Unit unit, String name) {
        return new Datatype(TypeMap.pair(value, Type.INT, unit), Type.BYTE, name);
    }

    /// Joins the job, and returns `args`.
    public static String[] Init(String[] args) throws MPIException {
        Errhandler.general().run(Library::start);
        return args;
    }

    /// Joins the job, and returns [#THREAD_MULTIPLE].
    public static int InitThread(String[] args, int required) throws MPIException {
        Init(args);
        return queryThread();
    }

    /// Returns [#THREAD_MULTIPLE].
    public static int queryThread() throws MPIException {
        return THREAD_MULTIPLE;
    }

    /// Returns whether this thread joined the job.
    public static boolean isThreadMain() throws MPIException {
        return Errhandler.general().call(Library::get).mainThread.equals(Thread.currentThread());
    }

    /// Waits for the job's other ranks and for the jobs that this one spawned, and leaves.
    public static void Finalize() throws MPIException {
        Errhandler.general().run(Library::end);
    }

    /// Returns seconds since some time in the past, which differs between ranks.
    public static double wtime() throws MPIException {
        return Session.seconds();
    }

    /// Returns the resolution of [#wtime].
    public static double wtick() throws MPIException {
        return Session.TICK_SECONDS;
    }

    /// Returns the version of the MPI standard.
    public static Version getVersion() {
        return new Version();
    }

    /// Describes this library.
    public static String getLibVersion() {
        return "Hocket, with the Java interface of Open MPI 4.1 and 5.0";
    }

    /// Returns the name of this host.
    public static String getProcessorName() throws MPIException {
        return Errhandler.general().call(Library::get).session.process().host();
    }

    /// Returns whether [#Init] has been called.
    public static boolean isInitialized() throws MPIException {
        return Library.hasStarted();
    }

    /// Returns whether [#Finalize] has been called.
    public static boolean isFinalized() throws MPIException {
        return Library.hasStarted() && !Library.isRunning();
    }

    /// Keeps a buffer for [#detachBuffer]. Buffered sends need none, and are not limited by its size.
    public static void attachBuffer(byte[] buffer) throws MPIException {
        Errhandler.general().call(Library::get).attachedBuffer = buffer;
    }

    /// Waits until every buffered message has left, and returns the buffer that was attached.
    public static byte @Nullable [] detachBuffer() throws MPIException {
        Library library = Errhandler.general().call(Library::get);
        Errhandler.general().run(library.session::awaitBuffered);
        byte[] buffer = library.attachedBuffer;
        library.attachedBuffer = null;
        return buffer;
    }

    /// Does nothing: it is a hook for profilers.
    public static void pControl(int level, @Nullable Object obj) {}

    /// Returns a direct buffer in this machine's byte order.
    public static ByteBuffer newByteBuffer(int capacity) {
        return ByteBuffer.allocateDirect(capacity).order(ByteOrder.nativeOrder());
    }

    /// Views a buffer from an element on.
    public static ByteBuffer slice(ByteBuffer buf, int offset) {
        return buf.duplicate().clear().position(offset).slice().order(ByteOrder.nativeOrder());
    }

    /// Views an array from an element on.
    public static ByteBuffer slice(byte[] buf, int offset) {
        return ByteBuffer.wrap(buf).position(offset).slice().order(ByteOrder.nativeOrder());
    }

    /// Returns a direct buffer in this machine's byte order.
    public static CharBuffer newCharBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Character.BYTES)).asCharBuffer();
    }

    /// Views a buffer from an element on.
    public static CharBuffer slice(CharBuffer buf, int offset) {
        return buf.duplicate().clear().position(offset).slice();
    }

    /// Views an array from an element on.
    public static CharBuffer slice(char[] buf, int offset) {
        return CharBuffer.wrap(buf).position(offset).slice();
    }

    /// Returns a direct buffer in this machine's byte order.
    public static ShortBuffer newShortBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Short.BYTES)).asShortBuffer();
    }

    /// Views a buffer from an element on.
    public static ShortBuffer slice(ShortBuffer buf, int offset) {
        return buf.duplicate().clear().position(offset).slice();
    }

    /// Views an array from an element on.
    public static ShortBuffer slice(short[] buf, int offset) {
        return ShortBuffer.wrap(buf).position(offset).slice();
    }

    /// Returns a direct buffer in this machine's byte order.
    public static IntBuffer newIntBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Integer.BYTES)).asIntBuffer();
    }

    /// Views a buffer from an element on.
    public static IntBuffer slice(IntBuffer buf, int offset) {
        return buf.duplicate().clear().position(offset).slice();
    }

    /// Views an array from an element on.
    public static IntBuffer slice(int[] buf, int offset) {
        return IntBuffer.wrap(buf).position(offset).slice();
    }

    /// Returns a direct buffer in this machine's byte order.
    public static LongBuffer newLongBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Long.BYTES)).asLongBuffer();
    }

    /// Views a buffer from an element on.
    public static LongBuffer slice(LongBuffer buf, int offset) {
        return buf.duplicate().clear().position(offset).slice();
    }

    /// Views an array from an element on.
    public static LongBuffer slice(long[] buf, int offset) {
        return LongBuffer.wrap(buf).position(offset).slice();
    }

    /// Returns a direct buffer in this machine's byte order.
    public static FloatBuffer newFloatBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Float.BYTES)).asFloatBuffer();
    }

    /// Views a buffer from an element on.
    public static FloatBuffer slice(FloatBuffer buf, int offset) {
        return buf.duplicate().clear().position(offset).slice();
    }

    /// Views an array from an element on.
    public static FloatBuffer slice(float[] buf, int offset) {
        return FloatBuffer.wrap(buf).position(offset).slice();
    }

    /// Returns a direct buffer in this machine's byte order.
    public static DoubleBuffer newDoubleBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Double.BYTES)).asDoubleBuffer();
    }

    /// Views a buffer from an element on.
    public static DoubleBuffer slice(DoubleBuffer buf, int offset) {
        return buf.duplicate().clear().position(offset).slice();
    }

    /// Views an array from an element on.
    public static DoubleBuffer slice(double[] buf, int offset) {
        return DoubleBuffer.wrap(buf).position(offset).slice();
    }
}
