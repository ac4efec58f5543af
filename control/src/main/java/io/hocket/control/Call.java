package io.hocket.control;

/// What a rank is doing in a collective call. All members of the group must be doing the same.
///
/// @param kind the operation
/// @param tag the streams that it uses
/// @param root the rank whose message an xcast sends, or else zero
record Call(Kind kind, Tag tag, int root) {
    private static final Kind[] KINDS = Kind.values();
    private static final Tag[] TAGS = Tag.values();

    enum Kind {
        BARRIER,
        XCAST,
        ALL_GATHER,
        MODEX_EXCHANGE
    }

    static Call unpack(Unpacker in) {
        return new Call(in.getChoice(KINDS), in.getChoice(TAGS), in.getInt());
    }

    @SuppressWarnings("EnumOrdinal") // All ranks of a job run one version of Hocket.
    Packer pack() {
        return new Packer().putByte(kind.ordinal()).putByte(tag.ordinal()).putInt(root);
    }

    boolean agreesWith(Call other) {
        return kind == other.kind && tag == other.tag && root == other.root;
    }

    @Override
    public String toString() {
        String name = switch (kind) {
            case BARRIER -> "a barrier";
            case XCAST -> "an xcast from rank " + root;
            case ALL_GATHER -> "an allgather";
            case MODEX_EXCHANGE -> "a modex exchange";
        };
        return name + " on " + tag;
    }
}
