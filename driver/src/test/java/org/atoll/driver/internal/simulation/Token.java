package org.atoll.driver.internal.simulation;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.apache.reef.io.network.group.api.operators.Reduce;
import org.apache.reef.io.serialization.Codec;

/**
 * A value that says where it came from. Values are lists of tokens and reducing concatenates them, so a result shows
 * exactly what went into it, and in what order.
 *
 * @param addressee whom a scattered piece or a reduce-scatter's element is for; otherwise "all"
 * @param shards the sender's, as a bit each
 */
record Token(String task, int attempt, long operation, String addressee, long shards) {
    static final String CODEC = "codec";
    static final String CONCATENATE = "concatenate";

    /** Returns the codec or the reduce function of that name, on the text of tokens. */
    static Object instance(String name) {
        if (name.equals(CONCATENATE)) {
            return (Reduce.ReduceFunction<String>) values -> String.join("", values);
        }
        return new Codec<String>() {
            @Override
            public byte[] encode(String value) {
                return value.getBytes(StandardCharsets.UTF_8);
            }

            @Override
            public String decode(byte[] bytes) {
                return new String(bytes, StandardCharsets.UTF_8);
            }
        };
    }

    byte[] encode() {
        return (task + " " + attempt + " " + operation + " " + addressee + " " + shards + ";")
                .getBytes(StandardCharsets.UTF_8);
    }

    static List<Token> decode(List<byte[]> values) {
        List<Token> tokens = new ArrayList<>();
        for (byte[] value : values) {
            for (String text : new String(value, StandardCharsets.UTF_8).split(";")) {
                String[] words = text.split(" ");
                tokens.add(new Token(
                        words[0],
                        Integer.parseInt(words[1]),
                        Long.parseLong(words[2]),
                        words[3],
                        Long.parseLong(words[4])));
            }
        }
        return tokens;
    }
}
