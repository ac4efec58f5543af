package io.hocket.collectives.algorithms;

import io.hocket.collectives.plan.Plan;
import io.hocket.collectives.plan.Shape;
import java.util.Locale;
import java.util.function.Function;

/// A family of algorithms that share one pattern of messages.
///
/// Neither the messages nor the order of folds depends on which ranks work in place, or on timing. So every rank of
/// an allreduce gets the same bits, in every run.
public enum Algorithm {
    /// Every rank talks straight to the ranks concerned. Supports every shape.
    DIRECT(Direct::new),
    /// Each rank talks to one or two others in a round, for about as many rounds as there are ranks.
    RING(Ring::new),
    /// Whole messages go up or down a binomial tree.
    BINOMIAL(Binomial::new),
    /// Segments follow each other along a chain.
    PIPELINED(Pipelined::new),
    /// Partners are twice as far apart in each round.
    DOUBLING(Doubling::new),
    /// Partners halve the data between them in each round, then put the results together again.
    HALVING(Halving::new);

    @SuppressWarnings("ImmutableEnumChecker") // A constructor reference has no state.
    private final Function<Shape, Planner> planner;

    Algorithm(Function<Shape, Planner> planner) {
        this.planner = planner;
    }

    /// Returns the name by which settings and reports know this algorithm.
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /// Returns whether this can carry out such a call. The answer is the same on every rank.
    public boolean supports(Shape shape) {
        return switch (this) {
            case DIRECT -> true;
            case RING -> Ring.supports(shape);
            case BINOMIAL -> Binomial.supports(shape);
            case PIPELINED -> Pipelined.supports(shape);
            case DOUBLING -> Doubling.supports(shape);
            case HALVING -> Halving.supports(shape);
        };
    }

    /// Returns one rank's steps for a shape that this [#supports].
    public Plan plan(Shape shape) {
        if (!supports(shape)) throw new IllegalArgumentException(label() + " does not support " + shape);
        return planner.apply(shape).build();
    }
}
