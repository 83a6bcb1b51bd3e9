package org.atoll.tasks.internal.shards;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Finds the bytecode of loaded classes and of lambdas. */
final class ClassFiles {
    static final String LAMBDA_FACTORY = "java/lang/invoke/LambdaMetafactory";

    private final Map<Class<?>, Optional<List<MethodNode>>> methods = new HashMap<>();

    /** Returns nothing if the class has no file, or one of a version that cannot be read. */
    Optional<List<MethodNode>> methods(Class<?> type) {
        return methods.computeIfAbsent(type, ClassFiles::parse);
    }

    /** Returns the methods that a lambda may stand for, or none if that cannot be known. */
    List<Handle> targets(Object lambda) {
        return serializedTarget(lambda).map(List::of).orElseGet(() -> targetsOfSameShape(lambda.getClass()));
    }

    /** Finds a class as the code of another would, and does not initialise it. */
    static Optional<Class<?>> find(String internalName, Class<?> from) {
        try {
            return Optional.of(Class.forName(internalName.replace('/', '.'), false, from.getClassLoader()));
        } catch (ClassNotFoundException | LinkageError missing) {
            return Optional.empty();
        }
    }

    /** Returns a class, its superclasses from the nearest on, and then its interfaces. */
    static List<Class<?>> hierarchy(Class<?> type) {
        List<Class<?>> all = new ArrayList<>();
        for (Class<?> level = type; level != null; level = level.getSuperclass()) {
            all.add(level);
        }
        Set<Class<?>> seen = new LinkedHashSet<>(all);
        for (int i = 0; i < all.size(); i++) {
            Stream.of(all.get(i).getInterfaces()).filter(seen::add).forEach(all::add);
        }
        return all;
    }

    private static Optional<List<MethodNode>> parse(Class<?> type) {
        try (InputStream in = type.getResourceAsStream("/" + Type.getInternalName(type) + ".class")) {
            if (in == null) {
                return Optional.empty();
            }
            ClassNode node = new ClassNode();
            new ClassReader(in).accept(node, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
            return Optional.of(node.methods);
        } catch (IOException | IllegalArgumentException unreadable) {
            return Optional.empty();
        }
    }

    /** A serializable lambda, as every loader is, names its method. */
    private static Optional<Handle> serializedTarget(Object lambda) {
        try {
            Method writeReplace = lambda.getClass().getDeclaredMethod("writeReplace");
            return writeReplace.trySetAccessible() && writeReplace.invoke(lambda) instanceof SerializedLambda form
                    ? Optional.of(new Handle(
                            form.getImplMethodKind(),
                            form.getImplClass(),
                            form.getImplMethodName(),
                            form.getImplMethodSignature(),
                            form.getImplMethodKind() == Opcodes.H_INVOKEINTERFACE))
                    : Optional.empty();
        } catch (ReflectiveOperationException notSerializable) {
            return Optional.empty();
        }
    }

    /** Any other is one of those in its class that have its interface and capture as many variables. */
    private List<Handle> targetsOfSameShape(Class<?> lambda) {
        int suffix = lambda.getName().lastIndexOf("$$Lambda");
        List<MethodNode> candidates = suffix < 0
                ? List.of()
                : find(lambda.getName().substring(0, suffix), lambda)
                        .flatMap(this::methods)
                        .orElse(List.of());
        List<Type> interfaces =
                Stream.of(lambda.getInterfaces()).map(Type::getType).toList();
        int variables = lambda.getDeclaredFields().length;
        List<Handle> targets = new ArrayList<>();
        for (MethodNode method : candidates) {
            for (AbstractInsnNode instruction : method.instructions) {
                if (instruction instanceof InvokeDynamicInsnNode site
                        && site.bsm.getOwner().equals(LAMBDA_FACTORY)
                        && interfaces.contains(Type.getReturnType(site.desc))
                        && Type.getArgumentTypes(site.desc).length == variables) {
                    targets.add((Handle) site.bsmArgs[1]);
                }
            }
        }
        return targets;
    }
}
