package mpi;

import io.hocket.HocketException;
import io.hocket.mpi.Data;
import io.hocket.mpi.Endpoint;
import io.hocket.mpi.Moves;
import io.hocket.mpi.Topology;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A communicator of one group, which has collectives. Their arguments that matter only at the root are ignored
/// elsewhere. Where a call gives a rank no communicator, it returns null. Ranks are never reordered.
public class Intracomm extends Comm {
    private static final boolean WAIT = true;

    Intracomm(@Nullable Endpoint endpoint) {
        super(endpoint);
    }

    @Override
    public Object clone() throws MPIException {
        return new Intracomm(duplicate());
    }

    /// The same as [Comm#Compare].
    public static int Compare(Comm one, Comm other) throws MPIException {
        return Comm.Compare(one, other);
    }

    /// Returns a communicator of the ranks that gave the same `colour`, other than [MPI#UNDEFINED], ordered by `key`.
    public @Nullable Intracomm Split(int colour, int key) throws MPIException {
        return made(() -> endpoint().split(colour != MPI.UNDEFINED, colour, key), Intracomm::new);
    }

    /// Returns a communicator of `group`. Only its members need to call this.
    public @Nullable Intracomm Create(Group group) throws MPIException {
        return made(() -> endpoint().createAmong(group.members, 0), Intracomm::new);
    }

    /// Lays the first ranks out on a grid.
    public @Nullable Cartcomm Create_cart(int[] dims, boolean[] periods, boolean reorder) throws MPIException {
        Topology.Cartesian grid = MPIException.around(() -> Topology.Cartesian.of(dims, periods));
        return made(() -> grid.layOut(endpoint()), ranks -> new Cartcomm(ranks, grid));
    }

    /// Makes the first ranks the nodes of a graph.
    ///
    /// @param index for each node, how many edges it and those before it have
    public @Nullable Graphcomm Create_graph(int[] index, int[] edges, boolean reorder) {
        Topology.Graph graph = MPIException.around(() -> Topology.Graph.of(index, edges));
        return made(() -> graph.layOut(endpoint()), ranks -> new Graphcomm(ranks, graph));
    }

    private static <T> @Nullable T made(Supplier<@Nullable Endpoint> making, Function<Endpoint, T> kind) {
        try {
            Endpoint ranks = making.get();
            return ranks == null ? null : kind.apply(ranks);
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    final int rankAmong(int nodes) {
        return Rank() < nodes ? Rank() : MPI.UNDEFINED;
    }

    /// Waits until every rank has called this.
    public void Barrier() throws MPIException {
        try {
            moves().barrier();
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    /// Copies the root's items into every other rank's buffer.
    public void Bcast(@Nullable Object buf, int offset, int count, Datatype datatype, int root) throws MPIException {
        Data data = datatype.in(buf, offset, count);
        try {
            if (Encoded.applies(data)) encoded().broadcast(data, root);
            else moves().broadcast(WAIT, data, root);
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    /// Puts each rank's items into the root's buffer, in rank order.
    public void Gather(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        Data in = sendtype.in(sendbuf, sendoffset, sendcount);
        try {
            Data out = endpoint().isRoot(root) ? recvtype.in(recvbuf, recvoffset, recvcount) : null;
            if (Encoded.applies(in)) encoded().gather(in, out == null ? null : out.blocks(Size()), root);
            else moves().gather(WAIT, in, out, root);
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    /// Puts each rank's items into its block of the root's buffer.
    public void Gatherv(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int[] recvcount,
            int[] displs,
            Datatype recvtype,
            int root)
            throws MPIException {
        Data in = sendtype.in(sendbuf, sendoffset, sendcount);
        try {
            Data[] out = endpoint().isRoot(root) ? blocks(recvbuf, recvoffset, recvcount, displs, recvtype) : null;
            if (Encoded.applies(in)) encoded().gather(in, out, root);
            else moves().gather(WAIT, in, out, root);
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    /// Deals equal parts of the root's buffer to the ranks, in rank order.
    public void Scatter(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        Data out = recvtype.in(recvbuf, recvoffset, recvcount);
        try {
            Data in = endpoint().isRoot(root) ? sendtype.in(sendbuf, sendoffset, sendcount) : null;
            if (Encoded.applies(out)) encoded().scatter(in == null ? null : in.blocks(Size()), out, root);
            else moves().scatter(WAIT, in, out, root);
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    /// Sends each rank its block of the root's buffer.
    public void Scatterv(
            @Nullable Object sendbuf,
            int sendoffset,
            int[] sendcount,
            int[] displs,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        Data out = recvtype.in(recvbuf, recvoffset, recvcount);
        try {
            Data[] in = endpoint().isRoot(root) ? blocks(sendbuf, sendoffset, sendcount, displs, sendtype) : null;
            if (Encoded.applies(out)) encoded().scatter(in, out, root);
            else moves().scatter(WAIT, in, out, root);
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    /// Puts each rank's items into every rank's buffer, in rank order.
    public void Allgather(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        Data in = sendtype.in(sendbuf, sendoffset, sendcount);
        Data out = recvtype.in(recvbuf, recvoffset, recvcount);
        try {
            if (Encoded.applies(in)) encoded().allToAll(in.forAll(Size()), out.blocks(Size()));
            else moves().allGather(WAIT, in, out);
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    /// Puts each rank's items into its block of every rank's buffer.
    public void Allgatherv(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        Data in = sendtype.in(sendbuf, sendoffset, sendcount);
        try {
            Data[] out = blocks(recvbuf, recvoffset, recvcount, displs, recvtype);
            if (Encoded.applies(in)) encoded().allToAll(in.forAll(Size()), out);
            else moves().allGather(WAIT, in, out);
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    /// Puts part j of rank i's items into part i of rank j's buffer.
    public void Alltoall(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        Data in = sendtype.in(sendbuf, sendoffset, sendcount);
        Data out = recvtype.in(recvbuf, recvoffset, recvcount);
        try {
            if (Encoded.applies(in)) encoded().allToAll(in.blocks(Size()), out.blocks(Size()));
            else moves().allToAll(WAIT, in, out);
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    /// Puts block j of rank i's items into block i of rank j's buffer.
    public void Alltoallv(
            @Nullable Object sendbuf,
            int sendoffset,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        try {
            Data[] in = blocks(sendbuf, sendoffset, sendcount, sdispls, sendtype);
            Data[] out = blocks(recvbuf, recvoffset, recvcount, rdispls, recvtype);
            if (Encoded.applies(in[0])) encoded().allToAll(in, out);
            else moves().allToAll(WAIT, in, out);
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    /// Combines all ranks' items into the root's buffer.
    public void Reduce(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype datatype,
            Op op,
            int root)
            throws MPIException {
        Data in = datatype.in(sendbuf, sendoffset, count);
        Data out = datatype.in(recvbuf, recvoffset, count);
        try {
            if (Encoded.applies(in)) encoded().reduce(in, endpoint().isRoot(root) ? out : null, root, datatype, op);
            else endpoint().reductions().reduce(WAIT, in, out, op.on(datatype), root);
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    /// Combines all ranks' items into every rank's buffer.
    public void Allreduce(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype datatype,
            Op op)
            throws MPIException {
        if (datatype.encodes(sendbuf)) {
            Reduce(sendbuf, sendoffset, recvbuf, recvoffset, count, datatype, op, 0);
            Bcast(recvbuf, recvoffset, count, datatype, 0);
            return;
        }
        try {
            endpoint()
                    .reductions()
                    .allReduce(
                            WAIT,
                            datatype.numbers(sendbuf, sendoffset, count),
                            datatype.numbers(recvbuf, recvoffset, count),
                            datatype.map,
                            op.on(datatype));
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    /// Combines all ranks' items, and deals out blocks of the result.
    public void Reduce_scatter(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            Datatype datatype,
            Op op)
            throws MPIException {
        Data in = datatype.in(sendbuf, sendoffset, 0);
        Data out = datatype.in(recvbuf, recvoffset, 0);
        try {
            if (!Encoded.applies(in)) {
                endpoint().reductions().reduceScatter(WAIT, in, out, recvcounts, op.on(datatype));
                return;
            }
            int[] counts = Data.oneForEach(recvcounts, Size(), "counts");
            long first = 0;
            for (int root = 0; root < Size(); first += counts[root++]) {
                Data own = root == Rank() ? out.block(0, counts[root]) : null;
                encoded().reduce(in.block(first, counts[root]), own, root, datatype, op);
            }
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    /// Combines the items of ranks 0 to this one.
    public void Scan(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype datatype,
            Op op)
            throws MPIException {
        Data in = datatype.in(sendbuf, sendoffset, count);
        Data out = datatype.in(recvbuf, recvoffset, count);
        try {
            if (Encoded.applies(in)) encoded().scan(in, out, datatype, op);
            else endpoint().reductions().scan(WAIT, in, out, op.on(datatype), true);
        } catch (HocketException e) {
            throw new MPIException(e);
        }
    }

    private Data[] blocks(@Nullable Object buf, int offset, int[] counts, int[] displacements, Datatype datatype) {
        return datatype.in(buf, offset, 0).blocks(counts, displacements, Size());
    }

    private Moves moves() {
        return endpoint().moves();
    }

    private EncodedCollectives encoded() {
        return new EncodedCollectives(endpoint());
    }
}
