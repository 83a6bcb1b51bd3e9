package org.atoll.core.internal.join;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A method's instructions and exception table, from its class file, as chapter 4 of the JVM's specification has them.
 *
 * @param bytes the instructions, a byte to a character
 */
record MethodCode(String bytes, List<Handler> handlers) {
    /** The handler at {@code start} takes the exceptions of some instructions that end at {@code coveredEnd}. */
    record Handler(int coveredEnd, int start) {}

    /** Returns the code of a frame's method, if its class loader shows the class's file. */
    static Optional<MethodCode> of(StackWalker.StackFrame frame) throws IOException {
        String name = "/" + frame.getClassName().replace('.', '/') + ".class";
        try (InputStream file = frame.getDeclaringClass().getResourceAsStream(name)) {
            return file == null
                    ? Optional.empty()
                    : find(
                            new DataInputStream(new BufferedInputStream(file)),
                            frame.getMethodName() + frame.getDescriptor());
        }
    }

    private static Optional<MethodCode> find(DataInputStream in, String signature) throws IOException {
        // The magic number and the version.
        in.skipNBytes(8);
        String[] texts = readConstants(in);
        // The flags, the class, its superclass and its interfaces.
        in.skipNBytes(6);
        in.skipNBytes(2L * in.readUnsignedShort());
        // The fields and then the methods, which have one layout.
        for (int table = 0; table < 2; table++) {
            for (int members = in.readUnsignedShort(); members > 0; members--) {
                in.skipNBytes(2);
                String member = texts[in.readUnsignedShort()] + texts[in.readUnsignedShort()];
                for (int attributes = in.readUnsignedShort(); attributes > 0; attributes--) {
                    String attribute = texts[in.readUnsignedShort()];
                    int length = in.readInt();
                    if (member.equals(signature) && attribute.equals("Code")) {
                        return Optional.of(readCode(in));
                    }
                    in.skipNBytes(length);
                }
            }
        }
        return Optional.empty();
    }

    /** Returns the texts of the constant pool, by their index. */
    private static String[] readConstants(DataInputStream in) throws IOException {
        String[] texts = new String[in.readUnsignedShort()];
        int index = 1;
        while (index < texts.length) {
            int tag = in.readUnsignedByte();
            switch (tag) {
                case 1 -> texts[index] = in.readUTF();
                case 7, 8, 16, 19, 20 -> in.skipNBytes(2);
                case 15 -> in.skipNBytes(3);
                case 3, 4, 9, 10, 11, 12, 17, 18 -> in.skipNBytes(4);
                case 5, 6 -> in.skipNBytes(8);
                default -> throw new IOException("A constant has the unknown tag " + tag);
            }
            // A long or a double takes two places.
            index += tag == 5 || tag == 6 ? 2 : 1;
        }
        return texts;
    }

    private static MethodCode readCode(DataInputStream in) throws IOException {
        // The sizes of the stack and of the locals.
        in.skipNBytes(4);
        String bytes = new String(in.readNBytes(in.readInt()), StandardCharsets.ISO_8859_1);
        List<Handler> handlers = new ArrayList<>();
        for (int entries = in.readUnsignedShort(); entries > 0; entries--) {
            // An entry begins with the start of what it covers, and ends with the type that it catches.
            in.skipNBytes(2);
            handlers.add(new Handler(in.readUnsignedShort(), in.readUnsignedShort()));
            in.skipNBytes(2);
        }
        return new MethodCode(bytes, handlers);
    }
}
