package io.hocket.core.reduce;

import io.hocket.Op;
import io.hocket.Type;

/// The built-in operations on arrays. Each loop is spelled out for each type, because the JIT vectorises only a loop
/// whose body it can see.
final class Kernels implements Op.Combiner<Object> {
    private final BuiltIn kind;

    Kernels(BuiltIn kind) {
        this.kind = kind;
    }

    /// Returns whether a lone element can be combined in registers, with no arrays.
    boolean combinesWords(Type type) {
        return (type == Type.DOUBLE || type == Type.LONG)
                && (kind == BuiltIn.SUM || kind == BuiltIn.MIN || kind == BuiltIn.MAX);
    }

    /// Returns whether [Sums] does the same as this.
    boolean isSumOf(Type type) {
        return kind == BuiltIn.SUM && Sums.accepts(type);
    }

    long combine(Type type, long left, long right) {
        if (type == Type.LONG)
            return kind == BuiltIn.SUM
                    ? left + right
                    : kind == BuiltIn.MIN ? Math.min(left, right) : Math.max(left, right);
        double a = Double.longBitsToDouble(left);
        double b = Double.longBitsToDouble(right);
        return Double.doubleToRawLongBits(
                kind == BuiltIn.SUM ? a + b : kind == BuiltIn.MIN ? Math.min(a, b) : Math.max(a, b));
    }

    @Override
    public void combine(Object left, Object right, int count) {
        if (left instanceof double[] a) combine(a, (double[]) right, count);
        else if (left instanceof long[] a) combine(a, (long[]) right, count);
        else if (left instanceof int[] a) combine(a, (int[]) right, count);
        else if (left instanceof float[] a) combine(a, (float[]) right, count);
        else if (left instanceof byte[] a) combine(a, (byte[]) right, count);
        else if (left instanceof short[] a) combine(a, (short[]) right, count);
        else if (left instanceof char[] a) combine(a, (char[]) right, count);
        else combine((boolean[]) left, (boolean[]) right, count);
    }

    private void combine(double[] a, double[] b, int n) {
        switch (kind) {
            case SUM -> {
                for (int i = 0; i < n; i++) a[i] = a[i] + b[i];
            }
            case PRODUCT -> {
                for (int i = 0; i < n; i++) a[i] = a[i] * b[i];
            }
            case MIN -> {
                for (int i = 0; i < n; i++) a[i] = Math.min(a[i], b[i]);
            }
            case MAX -> {
                for (int i = 0; i < n; i++) a[i] = Math.max(a[i], b[i]);
            }
            default -> {
                for (int i = 0; i < n; i += 2) {
                    if (rightWins(order(a[i], b[i]), b[i + 1] < a[i + 1])) System.arraycopy(b, i, a, i, 2);
                }
            }
        }
    }

    private void combine(long[] a, long[] b, int n) {
        switch (kind) {
            case SUM -> {
                for (int i = 0; i < n; i++) a[i] = a[i] + b[i];
            }
            case PRODUCT -> {
                for (int i = 0; i < n; i++) a[i] = a[i] * b[i];
            }
            case MIN -> {
                for (int i = 0; i < n; i++) a[i] = Math.min(a[i], b[i]);
            }
            case MAX -> {
                for (int i = 0; i < n; i++) a[i] = Math.max(a[i], b[i]);
            }
            case BITWISE_AND -> {
                for (int i = 0; i < n; i++) a[i] = a[i] & b[i];
            }
            case BITWISE_OR -> {
                for (int i = 0; i < n; i++) a[i] = a[i] | b[i];
            }
            case BITWISE_XOR -> {
                for (int i = 0; i < n; i++) a[i] = a[i] ^ b[i];
            }
            case LOGICAL_AND, LOGICAL_OR, LOGICAL_XOR -> {
                for (int i = 0; i < n; i++) a[i] = logical(a[i] != 0, b[i] != 0) ? 1 : 0;
            }
            default -> {
                for (int i = 0; i < n; i += 2) {
                    if (rightWins(Long.compare(a[i], b[i]), b[i + 1] < a[i + 1])) System.arraycopy(b, i, a, i, 2);
                }
            }
        }
    }

    private void combine(int[] a, int[] b, int n) {
        switch (kind) {
            case SUM -> {
                for (int i = 0; i < n; i++) a[i] = a[i] + b[i];
            }
            case PRODUCT -> {
                for (int i = 0; i < n; i++) a[i] = a[i] * b[i];
            }
            case MIN -> {
                for (int i = 0; i < n; i++) a[i] = Math.min(a[i], b[i]);
            }
            case MAX -> {
                for (int i = 0; i < n; i++) a[i] = Math.max(a[i], b[i]);
            }
            case BITWISE_AND -> {
                for (int i = 0; i < n; i++) a[i] = a[i] & b[i];
            }
            case BITWISE_OR -> {
                for (int i = 0; i < n; i++) a[i] = a[i] | b[i];
            }
            case BITWISE_XOR -> {
                for (int i = 0; i < n; i++) a[i] = a[i] ^ b[i];
            }
            case LOGICAL_AND, LOGICAL_OR, LOGICAL_XOR -> {
                for (int i = 0; i < n; i++) a[i] = logical(a[i] != 0, b[i] != 0) ? 1 : 0;
            }
            default -> {
                for (int i = 0; i < n; i += 2) {
                    if (rightWins(Integer.compare(a[i], b[i]), b[i + 1] < a[i + 1])) System.arraycopy(b, i, a, i, 2);
                }
            }
        }
    }

    private void combine(float[] a, float[] b, int n) {
        switch (kind) {
            case SUM -> {
                for (int i = 0; i < n; i++) a[i] = a[i] + b[i];
            }
            case PRODUCT -> {
                for (int i = 0; i < n; i++) a[i] = a[i] * b[i];
            }
            case MIN -> {
                for (int i = 0; i < n; i++) a[i] = Math.min(a[i], b[i]);
            }
            case MAX -> {
                for (int i = 0; i < n; i++) a[i] = Math.max(a[i], b[i]);
            }
            default -> {
                for (int i = 0; i < n; i += 2) {
                    if (rightWins(order(a[i], b[i]), b[i + 1] < a[i + 1])) System.arraycopy(b, i, a, i, 2);
                }
            }
        }
    }

    private void combine(byte[] a, byte[] b, int n) {
        switch (kind) {
            case SUM -> {
                for (int i = 0; i < n; i++) a[i] = (byte) (a[i] + b[i]);
            }
            case PRODUCT -> {
                for (int i = 0; i < n; i++) a[i] = (byte) (a[i] * b[i]);
            }
            case MIN -> {
                for (int i = 0; i < n; i++) a[i] = (byte) Math.min(a[i], b[i]);
            }
            case MAX -> {
                for (int i = 0; i < n; i++) a[i] = (byte) Math.max(a[i], b[i]);
            }
            case BITWISE_AND -> {
                for (int i = 0; i < n; i++) a[i] = (byte) (a[i] & b[i]);
            }
            case BITWISE_OR -> {
                for (int i = 0; i < n; i++) a[i] = (byte) (a[i] | b[i]);
            }
            case BITWISE_XOR -> {
                for (int i = 0; i < n; i++) a[i] = (byte) (a[i] ^ b[i]);
            }
            case LOGICAL_AND, LOGICAL_OR, LOGICAL_XOR -> {
                for (int i = 0; i < n; i++) a[i] = (byte) (logical(a[i] != 0, b[i] != 0) ? 1 : 0);
            }
            default -> {
                for (int i = 0; i < n; i += 2) {
                    if (rightWins(Byte.compare(a[i], b[i]), b[i + 1] < a[i + 1])) System.arraycopy(b, i, a, i, 2);
                }
            }
        }
    }

    private void combine(short[] a, short[] b, int n) {
        switch (kind) {
            case SUM -> {
                for (int i = 0; i < n; i++) a[i] = (short) (a[i] + b[i]);
            }
            case PRODUCT -> {
                for (int i = 0; i < n; i++) a[i] = (short) (a[i] * b[i]);
            }
            case MIN -> {
                for (int i = 0; i < n; i++) a[i] = (short) Math.min(a[i], b[i]);
            }
            case MAX -> {
                for (int i = 0; i < n; i++) a[i] = (short) Math.max(a[i], b[i]);
            }
            case BITWISE_AND -> {
                for (int i = 0; i < n; i++) a[i] = (short) (a[i] & b[i]);
            }
            case BITWISE_OR -> {
                for (int i = 0; i < n; i++) a[i] = (short) (a[i] | b[i]);
            }
            case BITWISE_XOR -> {
                for (int i = 0; i < n; i++) a[i] = (short) (a[i] ^ b[i]);
            }
            case LOGICAL_AND, LOGICAL_OR, LOGICAL_XOR -> {
                for (int i = 0; i < n; i++) a[i] = (short) (logical(a[i] != 0, b[i] != 0) ? 1 : 0);
            }
            default -> {
                for (int i = 0; i < n; i += 2) {
                    if (rightWins(Short.compare(a[i], b[i]), b[i + 1] < a[i + 1])) System.arraycopy(b, i, a, i, 2);
                }
            }
        }
    }

    private void combine(char[] a, char[] b, int n) {
        switch (kind) {
            case SUM -> {
                for (int i = 0; i < n; i++) a[i] = (char) (a[i] + b[i]);
            }
            case PRODUCT -> {
                for (int i = 0; i < n; i++) a[i] = (char) (a[i] * b[i]);
            }
            case MIN -> {
                for (int i = 0; i < n; i++) a[i] = (char) Math.min(a[i], b[i]);
            }
            case MAX -> {
                for (int i = 0; i < n; i++) a[i] = (char) Math.max(a[i], b[i]);
            }
            case BITWISE_AND -> {
                for (int i = 0; i < n; i++) a[i] = (char) (a[i] & b[i]);
            }
            case BITWISE_OR -> {
                for (int i = 0; i < n; i++) a[i] = (char) (a[i] | b[i]);
            }
            case BITWISE_XOR -> {
                for (int i = 0; i < n; i++) a[i] = (char) (a[i] ^ b[i]);
            }
            case LOGICAL_AND, LOGICAL_OR, LOGICAL_XOR -> {
                for (int i = 0; i < n; i++) a[i] = (char) (logical(a[i] != 0, b[i] != 0) ? 1 : 0);
            }
            default -> {
                for (int i = 0; i < n; i += 2) {
                    if (rightWins(Character.compare(a[i], b[i]), b[i + 1] < a[i + 1])) System.arraycopy(b, i, a, i, 2);
                }
            }
        }
    }

    private void combine(boolean[] a, boolean[] b, int n) {
        switch (kind) {
            case LOGICAL_AND -> {
                for (int i = 0; i < n; i++) a[i] &= b[i];
            }
            case LOGICAL_OR -> {
                for (int i = 0; i < n; i++) a[i] |= b[i];
            }
            default -> {
                for (int i = 0; i < n; i++) a[i] ^= b[i];
            }
        }
    }

    private boolean logical(boolean a, boolean b) {
        return kind == BuiltIn.LOGICAL_AND ? a && b : kind == BuiltIn.LOGICAL_OR ? a || b : a != b;
    }

    /// Decides between two (value, location) pairs, given how the left value compares with the right.
    private boolean rightWins(int order, boolean rightLocationIsLower) {
        return order == 0 ? rightLocationIsLower : (order > 0) == (kind == BuiltIn.MIN_LOCATION);
    }

    /// Compares so that NaN wins, as it does in MIN and MAX, and the two zeros tie.
    private int order(double a, double b) {
        if (a == b) return 0;
        boolean reversed = kind == BuiltIn.MIN_LOCATION && (Double.isNaN(a) || Double.isNaN(b));
        return reversed ? Double.compare(b, a) : Double.compare(a, b);
    }
}
