package org.atoll.tasks.internal.shards;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.reef.task.Task;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * The code that one loader can run, and the fields that this code uses. It is a rapid type analysis: a virtual call may
 * go to any class that the code instantiates, or of which the loader holds an object. It only ever grows. Where it
 * cannot follow the code, every field counts.
 */
final class ReachableCode implements ContentDigest.Scope {
    private static final int MAX_METHODS = 10_000;

    /** Methods that reach fields or code which the bytecode does not name. */
    private static final Pattern REFLECTION = Pattern.compile("java/lang/reflect/(Field|Method|Constructor|Proxy)\\..*"
            + "|java/lang/invoke/.*|java/lang/(Class\\.newInstance|Object\\.clone)|java/util/ServiceLoader\\..*"
            + "|java/io/Object(In|Out)put(Stream)?\\..*|java/beans/.*|javax/(script|xml/bind)/.*|sun/misc/Unsafe\\..*"
            + "|java/util/concurrent/atomic/\\w+FieldUpdater\\..*|org/apache/reef/(tang|io/serialization)/.*"
            + "|org/apache/hadoop/(util/ReflectionUtils|io/serializer/).*");

    /** Lambdas, joined strings, records and switches. Their arguments name all that they use. */
    private static final Pattern KNOWN_BOOTSTRAPS =
            Pattern.compile("java/lang/(invoke/(LambdaMetafactory|StringConcatFactory)|runtime/\\w+)");

    private record Call(Class<?> owner, String name, String descriptor) {}

    private record Body(Class<?> owner, MethodNode method) {}

    private final ClassFiles files = new ClassFiles();
    private final Set<Class<?>> instantiated = new HashSet<>();
    private final Set<Call> virtualCalls = new HashSet<>();
    private final Set<Body> reached = new HashSet<>();
    private final Deque<Body> pending = new ArrayDeque<>();
    private final Set<Field> fields = new HashSet<>();
    private final Set<Field> statics = new LinkedHashSet<>();
    private final Set<Class<?>> storedTypes = new HashSet<>();
    private @Nullable String obstacle;

    /** Adds the code that an object of the loader's brings with it, starting with the loader itself. */
    @Override
    public void found(Object value) {
        Class<?> type = value.getClass();
        if (instantiated.contains(type) || Origin.of(type) == Origin.SERVICE) {
            return;
        }
        try {
            instantiate(type);
            if (type.isHidden()) {
                List<Handle> targets = Origin.of(type).isFollowed() ? files.targets(value) : List.of();
                if (targets.isEmpty()) {
                    giveUp("it holds a lambda whose code is unknown");
                }
                targets.forEach(target -> follow(target, type));
            }
            while (!pending.isEmpty()) {
                scan(pending.remove());
            }
        } catch (LinkageError e) {
            giveUp("its code cannot be read (" + e + ")");
        }
    }

    @Override
    public boolean counts(Field field) {
        return obstacle != null
                || fields.contains(field)
                || field.getDeclaringClass().isHidden()
                || !Origin.of(field.getDeclaringClass()).isFollowed();
    }

    /** A form may keep such an object, and the task may then read through it the fields that the loader does not. */
    @Override
    public boolean countsByIdentity(Object value) {
        return storedTypes.stream().anyMatch(type -> type.isInstance(value))
                && !ContentDigest.fields(value.getClass()).stream().allMatch(this::counts);
    }

    /** Returns the program's static fields that the code reads. */
    List<Field> statics() {
        return List.copyOf(statics);
    }

    /** Returns why every field counts, if it does. */
    Optional<String> obstacle() {
        return Optional.ofNullable(obstacle);
    }

    /** Returns a number that rises whenever more fields may count. */
    int size() {
        return reached.size() + (obstacle == null ? 0 : 1);
    }

    private void giveUp(String reason) {
        obstacle = obstacle == null ? reason : obstacle;
    }

    private void instantiate(Class<?> type) {
        if (!instantiated.add(type) || !Origin.of(type).isFollowed()) {
            return;
        }
        virtualCalls.stream().filter(call -> call.owner.isAssignableFrom(type)).forEach(call -> resolve(type, call));
        // Code that is not followed may call any method that it declares. Only Atoll calls a task, and no loader.
        for (Class<?> above : ClassFiles.hierarchy(type)) {
            if (!Origin.of(above).isFollowed() && above != Task.class) {
                for (Method callback : above.getDeclaredMethods()) {
                    resolve(type, new Call(above, callback.getName(), Type.getMethodDescriptor(callback)));
                }
            }
        }
    }

    /** Adds a class's version of a method, or else every default method that it may inherit. */
    private void resolve(Class<?> type, Call call) {
        for (Class<?> level : ClassFiles.hierarchy(type)) {
            if (level.isHidden() || !Origin.of(level).isFollowed()) {
                continue;
            }
            Optional<List<MethodNode>> methods = files.methods(level);
            if (methods.isEmpty()) {
                giveUp("the class file of " + level.getName() + " cannot be read");
            }
            for (MethodNode method : methods.orElse(List.of())) {
                if (method.name.equals(call.name) && method.desc.equals(call.descriptor)) {
                    reach(new Body(level, method));
                    if (!level.isInterface()) {
                        return;
                    }
                }
            }
        }
    }

    private void reach(Body body) {
        if (Modifier.isNative(body.method.access)) {
            giveUp("it calls native code in " + body.owner.getName());
        } else if (reached.size() >= MAX_METHODS) {
            giveUp("it reaches more than " + MAX_METHODS + " methods");
        } else if (reached.add(body)) {
            pending.add(body);
        }
    }

    private void scan(Body body) {
        if (obstacle != null && Origin.of(body.owner) == Origin.LIBRARY) {
            // Only the program's static fields are left to find.
            return;
        }
        for (AbstractInsnNode instruction : body.method.instructions) {
            if (instruction instanceof MethodInsnNode call) {
                boolean virtual =
                        call.getOpcode() == Opcodes.INVOKEVIRTUAL || call.getOpcode() == Opcodes.INVOKEINTERFACE;
                call(call.owner, call.name, call.desc, virtual, body.owner);
            } else if (instruction instanceof FieldInsnNode access) {
                access(access, body);
            } else if (instruction instanceof InvokeDynamicInsnNode site) {
                link(site, body.owner);
            }
        }
    }

    private void call(String owner, String name, String descriptor, boolean virtual, Class<?> from) {
        if (REFLECTION.matcher(owner + "." + name).matches()) {
            giveUp(from.getName() + " uses " + owner.replace('/', '.') + "." + name);
        }
        // Code whose class is missing cannot run.
        ClassFiles.find(owner, from).ifPresent(type -> {
            Call call = new Call(type, name, descriptor);
            if (name.equals("<init>")) {
                instantiate(type);
            }
            if (!virtual) {
                resolve(type, call);
            } else if (virtualCalls.add(call)) {
                resolve(type, call);
                instantiated.stream().filter(type::isAssignableFrom).forEach(receiver -> resolve(receiver, call));
            }
        });
    }

    private void link(InvokeDynamicInsnNode site, Class<?> from) {
        if (!KNOWN_BOOTSTRAPS.matcher(site.bsm.getOwner()).matches()) {
            giveUp(from.getName() + " links its calls at run time");
        } else if (site.bsm.getOwner().equals(ClassFiles.LAMBDA_FACTORY)) {
            ClassFiles.find(Type.getReturnType(site.desc).getInternalName(), from)
                    .ifPresent(this::instantiate);
        }
        for (Object argument : site.bsmArgs) {
            if (argument instanceof Handle handle) {
                follow(handle, from);
            }
        }
    }

    private void follow(Handle handle, Class<?> from) {
        int kind = handle.getTag();
        if (kind <= Opcodes.H_PUTSTATIC) {
            field(handle.getOwner(), handle.getName(), from).ifPresent(this::use);
        } else {
            boolean virtual = kind == Opcodes.H_INVOKEVIRTUAL || kind == Opcodes.H_INVOKEINTERFACE;
            call(handle.getOwner(), handle.getName(), handle.getDesc(), virtual, from);
        }
    }

    /** A field that the loader only sets counts too, so that the next attempt's task gets it set. */
    private void access(FieldInsnNode access, Body body) {
        int opcode = access.getOpcode();
        if (opcode == Opcodes.PUTSTATIC || (opcode == Opcodes.GETSTATIC && Counters.onlyIncrements(access))) {
            return;
        }
        field(access.owner, access.name, body.owner).ifPresent(field -> {
            if (opcode == Opcodes.PUTFIELD && Origin.of(field.getType()).isFollowed()) {
                storedTypes.add(field.getType());
            }
            if (opcode != Opcodes.PUTFIELD || !body.method.name.equals("<init>")) {
                use(field);
            }
        });
    }

    private void use(Field field) {
        Class<?> owner = field.getDeclaringClass();
        if (!Modifier.isStatic(field.getModifiers())) {
            fields.add(field);
        } else if (Origin.of(owner) != Origin.PROGRAM) {
            // The objects in a library's constants may be called, and are made there.
            resolve(owner, new Call(owner, "<clinit>", "()V"));
        } else if (!isConstant(field) && field.trySetAccessible()) {
            statics.add(field);
        }
    }

    private static boolean isConstant(Field field) {
        return Modifier.isFinal(field.getModifiers())
                && (field.getType().isPrimitive() || field.getType() == String.class);
    }

    private static Optional<Field> field(String owner, String name, Class<?> from) {
        return ClassFiles.find(owner, from).stream()
                .flatMap(type -> ClassFiles.hierarchy(type).stream())
                .flatMap(level -> Stream.of(level.getDeclaredFields()))
                .filter(field -> field.getName().equals(name))
                .findFirst();
    }
}
