package io.hocket.spawnd.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;

class NodeListTest {
    @Test
    void expandsNamesAndCounts() {
        assertThat(NodeList.names("login,n[08-10,7],r[1-2]c[9-10]-ib"))
                .containsExactly("login", "n08", "n09", "n10", "n7", "r1c9-ib", "r1c10-ib", "r2c9-ib", "r2c10-ib");
        assertThat(NodeList.names(" a, b\r\n")).containsExactly("a", "b");
        assertThat(NodeList.counts("2(x3),1")).containsExactly(2, 2, 2, 1);
    }

    @Test
    void refusesMalformedAndEndlessLists() {
        for (String list :
                List.of("n[1", "n1]", "n[[1]]", "n[]", "n[3-1]", "n[a]", "n[0-99999999]", "[1]".repeat(300))) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> NodeList.names(list))
                    .withMessageContaining(list);
        }
        for (String list : List.of("", "1,", "2(3)", "-1", "1(x999999999)")) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> NodeList.counts(list))
                    .withMessageContaining(list);
        }
    }

    @Test
    void expandsRandomListsAndSurvivesTheirMutants() {
        for (int seed = 0; seed < 2000; seed++) {
            Random random = new Random(seed);
            List<String> names = new ArrayList<>();
            List<Integer> counts = new ArrayList<>();
            StringJoiner nameList = new StringJoiner(",");
            StringJoiner countList = new StringJoiner(",");
            for (int item = random.nextInt(3); item >= 0; item--) {
                String number = "%0" + (1 + random.nextInt(3)) + "d";
                int first = random.nextInt(120);
                int length = 1 + random.nextInt(5);
                for (int i = 0; i < length; i++) {
                    names.add("n" + number.formatted(first + i));
                    counts.add(first);
                }
                nameList.add(("n[" + number + "-" + number + "]").formatted(first, first + length - 1));
                countList.add(length == 1 ? "" + first : first + "(x" + length + ")");
            }
            assertThat(NodeList.names(nameList.toString())).as("seed %d", seed).isEqualTo(names);
            assertThat(NodeList.counts(countList.toString()))
                    .as("seed %d", seed)
                    .isEqualTo(counts);
            try {
                assertThat(NodeList.names(mutant(nameList.toString(), random)))
                        .noneMatch(name -> name.matches("|.*[\\[\\], ].*"));
                assertThat(NodeList.counts(mutant(countList.toString(), random)))
                        .allMatch(count -> count >= 0);
            } catch (IllegalArgumentException refusal) {
                assertThat(refusal).as("seed %d", seed).hasMessageStartingWith("cannot read Slurm's list");
            }
        }
    }

    private static String mutant(String text, Random random) {
        String letters = "[](),-x09 ";
        int at = random.nextInt(text.length());
        return text.substring(0, at)
                + letters.charAt(random.nextInt(letters.length()))
                + text.substring(at + random.nextInt(2));
    }
}
