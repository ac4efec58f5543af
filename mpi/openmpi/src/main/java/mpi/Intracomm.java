package mpi;

import io.hocket.HocketException;
import io.hocket.mpi.Connections;
import io.hocket.mpi.Endpoint;
import io.hocket.mpi.ErrorClass;
import io.hocket.mpi.Topology;
import java.nio.Buffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A communicator of one group. Where a call gives a rank no communicator, it returns one that [#isNull]. Ranks are
/// never reordered.
public class Intracomm extends Comm {
    Intracomm(@Nullable Endpoint endpoint, Errhandler errhandler) {
        super(endpoint, errhandler);
    }

    @Override
    Intracomm blank() {
        return new Intracomm(null, errhandler);
    }

    @Override
    public Intracomm clone() {
        return (Intracomm) super.clone();
    }

    @Override
    public Intracomm dup() throws MPIException {
        return (Intracomm) super.dup();
    }

    @Override
    public Intracomm iDup() throws MPIException {
        return (Intracomm) super.iDup();
    }

    @Override
    public Intracomm dupWithInfo(@Nullable Info info) throws MPIException {
        return (Intracomm) super.dupWithInfo(info);
    }

    /// Returns a communicator of the ranks that gave the same `colour`, other than [MPI#UNDEFINED], ordered by `key`.
    public final Intracomm split(int colour, int key) throws MPIException {
        return errhandler.call(() -> new Intracomm(endpoint().split(colour != MPI.UNDEFINED, colour, key), errhandler));
    }

    /// Returns a communicator of the ranks that share memory with this one, ordered by `key`.
    public final Intracomm splitType(int splitType, int key, @Nullable Info info) throws MPIException {
        return errhandler.call(() -> {
            if (splitType != TYPE_SHARED && splitType != MPI.UNDEFINED) {
                throw ErrorClass.ARG.error("the type of a split is TYPE_SHARED or UNDEFINED, not " + splitType);
            }
            return new Intracomm(endpoint().splitByHost(splitType == TYPE_SHARED, key), errhandler);
        });
    }

    /// Returns a communicator of `group`. Every rank of this one calls it.
    public final Intracomm create(Group group) throws MPIException {
        return errhandler.call(ErrorClass.GROUP, () -> new Intracomm(endpoint().create(group.members()), errhandler));
    }

    /// Returns a communicator of `group`. Only its members need to call this.
    public final Intracomm createGroup(Group group, int tag) throws MPIException {
        return errhandler.call(() -> new Intracomm(endpoint().createAmong(group.members(), tag), errhandler));
    }

    /// Lays the first ranks out on a grid.
    public final CartComm createCart(int[] dims, boolean[] periods, boolean reorder) throws MPIException {
        return errhandler.call(() -> {
            Topology.Cartesian grid = Topology.Cartesian.of(dims, periods);
            return new CartComm(grid.layOut(endpoint()), errhandler, grid);
        });
    }

    /// Makes the first ranks the nodes of a graph.
    ///
    /// @param index for each node, how many edges it and those before it have
    public final GraphComm createGraph(int[] index, int[] edges, boolean reorder) throws MPIException {
        return errhandler.call(() -> {
            Topology.Graph graph = Topology.Graph.of(index, edges);
            return new GraphComm(graph.layOut(endpoint()), errhandler, graph);
        });
    }

    /// Makes a graph from the edges that the ranks give, which may be any: `degrees[i]` from each `sources[i]`.
    public final GraphComm createDistGraph(
            int[] sources,
            int[] degrees,
            int[] destinations,
            int @Nullable [] weights,
            @Nullable Info info,
            boolean reorder)
            throws MPIException {
        return withEdges(() -> Topology.Distributed.gather(endpoint(), sources, degrees, destinations, weights));
    }

    /// The same, without weights.
    public final GraphComm createDistGraph(
            int[] sources, int[] degrees, int[] destinations, @Nullable Info info, boolean reorder)
            throws MPIException {
        return createDistGraph(sources, degrees, destinations, null, info, reorder);
    }

    /// Makes a graph in which each rank gives its own edges, in both directions.
    public final GraphComm createDistGraphAdjacent(
            int[] sources,
            int @Nullable [] sourceWeights,
            int[] destinations,
            int @Nullable [] destWeights,
            @Nullable Info info,
            boolean reorder)
            throws MPIException {
        return withEdges(
                () -> Topology.Distributed.adjacent(endpoint(), sources, sourceWeights, destinations, destWeights));
    }

    /// The same, without weights.
    public final GraphComm createDistGraphAdjacent(
            int[] sources, int[] destinations, @Nullable Info info, boolean reorder) throws MPIException {
        return createDistGraphAdjacent(sources, null, destinations, null, info, reorder);
    }

    private GraphComm withEdges(Supplier<Topology> edges) throws MPIException {
        Topology graph = errhandler.call(edges);
        return new GraphComm(errhandler.call(() -> endpoint().duplicate()), errhandler, graph);
    }

    final int rankAmong(int nodes) throws MPIException {
        return getRank() < nodes ? getRank() : MPI.UNDEFINED;
    }

    /// Combines the items of ranks 0 to this one.
    public final void scan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        scan(WAIT, sendbuf, recvbuf, count, type, op, true);
    }

    /// The same, in place.
    public final void scan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        scan(buf, buf, count, type, op);
    }

    /// Starts a scan.
    public final Request iScan(@Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return iScan((Object) sendbuf, (Object) recvbuf, count, type, op);
    }

    /// The same, for an array.
    public final Request iScan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return started(scan(START, sendbuf, recvbuf, count, type, op, true));
    }

    /// Starts a scan in place.
    public final Request iScan(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return iScan((Object) buf, count, type, op);
    }

    /// The same, for an array.
    public final Request iScan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        return iScan(buf, buf, count, type, op);
    }

    /// Combines the items of the ranks below this one. Rank 0's result is left as it was.
    public final void exScan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        scan(WAIT, sendbuf, recvbuf, count, type, op, false);
    }

    /// The same, in place.
    public final void exScan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        exScan(buf, buf, count, type, op);
    }

    /// Starts an exclusive scan.
    public final Request iExScan(@Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return iExScan((Object) sendbuf, (Object) recvbuf, count, type, op);
    }

    /// The same, for an array.
    public final Request iExScan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return started(scan(START, sendbuf, recvbuf, count, type, op, false));
    }

    /// Starts an exclusive scan in place.
    public final Request iExScan(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return iExScan((Object) buf, count, type, op);
    }

    /// The same, for an array.
    public final Request iExScan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        return iExScan(buf, buf, count, type, op);
    }

    private io.hocket.@Nullable Request scan(
            boolean wait,
            @Nullable Object sendbuf,
            @Nullable Object recvbuf,
            int count,
            Datatype type,
            Op op,
            boolean inclusive)
            throws MPIException {
        try {
            return endpoint()
                    .reductions()
                    .scan(wait, type.in(sendbuf, count), type.in(recvbuf, count), op.on(type), inclusive);
        } catch (HocketException e) {
            throw errhandler.raise(e);
        }
    }

    /// Opens a port for [#accept], and returns its name.
    public static String openPort() throws MPIException {
        return Errhandler.general().call(ErrorClass.PORT, () -> connections().openPort());
    }

    /// The same; no hint is used.
    public static String openPort(@Nullable Info info) throws MPIException {
        return openPort();
    }

    /// Closes a port that this process opened.
    public static void closePort(String name) throws MPIException {
        Errhandler.general().run(() -> connections().closePort(name));
    }

    /// Waits for another group to [#connect] to the root's port. Collective.
    public final Intercomm accept(@Nullable String port, int root) throws MPIException {
        return new Intercomm(
                errhandler.call(ErrorClass.PORT, () -> connections().accept(endpoint(), port, root)), errhandler);
    }

    /// The same; no hint is used.
    public final Intercomm accept(@Nullable String port, @Nullable Info info, int root) throws MPIException {
        return accept(port, root);
    }

    /// Connects to a group that calls [#accept]. Collective; the root's port counts.
    public final Intercomm connect(@Nullable String port, int root) throws MPIException {
        return new Intercomm(
                errhandler.call(ErrorClass.PORT, () -> connections().connect(endpoint(), port, root)), errhandler);
    }

    /// The same; no hint is used.
    public final Intercomm connect(@Nullable String port, @Nullable Info info, int root) throws MPIException {
        return connect(port, root);
    }

    /// Lets this user's jobs find one of this process's ports with [#lookupName].
    public static void publishName(String service, String port) throws MPIException {
        Errhandler.general().run(() -> connections().publish(service, port));
    }

    /// The same; no hint is used.
    public static void publishName(String service, @Nullable Info info, String port) throws MPIException {
        publishName(service, port);
    }

    /// Takes back a published name.
    public static void unpublishName(String service, String port) throws MPIException {
        Errhandler.general().run(() -> connections().unpublish(service, port));
    }

    /// The same; no hint is used.
    public static void unpublishName(String service, @Nullable Info info, String port) throws MPIException {
        unpublishName(service, port);
    }

    /// Returns the port that was published as `service`, waiting a few seconds for that to happen.
    public static String lookupName(String service) throws MPIException {
        return Errhandler.general().call(ErrorClass.NAME, () -> connections().lookUp(service));
    }

    /// The same; no hint is used.
    public static String lookupName(String service, @Nullable Info info) throws MPIException {
        return lookupName(service);
    }

    /// Starts a job and connects to it. Collective; the root's arguments count. The command `java` gets warm workers,
    /// whose class path ends with this process's. Of the hints, `host`, `wdir` and `env` are used.
    public final Intercomm spawn(
            String command,
            String @Nullable [] argv,
            int maxprocs,
            @Nullable Info info,
            int root,
            int @Nullable [] errcodes)
            throws MPIException {
        return spawnMultiple(
                new String[] {command},
                argv == null ? null : new String[][] {argv},
                new int[] {maxprocs},
                info == null ? null : new Info[] {info},
                root,
                errcodes);
    }

    /// Like [#spawn], with several programs in the one job.
    public final Intercomm spawnMultiple(
            String[] commands,
            String @Nullable [][] argv,
            int[] maxprocs,
            Info @Nullable [] info,
            int root,
            int @Nullable [] errcodes)
            throws MPIException {
        if (errcodes != null) Arrays.fill(errcodes, MPI.ERR_SPAWN);
        Endpoint children = errhandler.call(
                ErrorClass.SPAWN,
                () -> connections()
                        .spawn(
                                endpoint(),
                                root,
                                () -> IntStream.range(0, commands.length)
                                        .mapToObj(i -> new Connections.Command(
                                                commands[i],
                                                argv == null || argv[i] == null ? List.of() : List.of(argv[i]),
                                                maxprocs[i],
                                                Info.hintsOf(info == null ? null : info[i])))
                                        .toList()));
        if (errcodes != null) Arrays.fill(errcodes, MPI.SUCCESS);
        return new Intercomm(children, errhandler);
    }

    private static Connections connections() {
        return Library.get().connections;
    }
}
