package mpi;

/// A graph, as [Intracomm#Create_graph] took it.
public class GraphParms {
    /// For each node, how many edges it and those before it have.
    public int[] index = {};
    /// The node that each edge leads to.
    public int[] edges = {};

    /// Creates an empty graph.
    public GraphParms() {}
}
