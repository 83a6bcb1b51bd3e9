package org.atoll.tasks.internal.shards;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Recognises a static counter in bytecode. Tasks that run as threads share it, and would make each other read again.
 */
final class Counters {
    private static final Set<String> INCREMENTS = Set.of("increment", "incrementAndGet", "getAndIncrement");

    private Counters() {}

    /** Returns whether a static field is read only to add 1 to it, so that its value goes nowhere else. */
    static boolean onlyIncrements(FieldInsnNode read) {
        AbstractInsnNode next = read.getNext();
        if (next instanceof MethodInsnNode call) {
            return call.owner.startsWith("java/util/concurrent/atomic/")
                    && INCREMENTS.contains(call.name)
                    && (call.desc.equals("()V") || is(call.getNext(), Opcodes.POP, Opcodes.POP2));
        }
        return is(next, Opcodes.ICONST_1, Opcodes.LCONST_1)
                && is(next.getNext(), Opcodes.IADD, Opcodes.LADD)
                && next.getNext().getNext() instanceof FieldInsnNode write
                && write.getOpcode() == Opcodes.PUTSTATIC
                && write.owner.equals(read.owner)
                && write.name.equals(read.name);
    }

    private static boolean is(@Nullable AbstractInsnNode instruction, int forInt, int forLong) {
        return instruction != null && (instruction.getOpcode() == forInt || instruction.getOpcode() == forLong);
    }
}
