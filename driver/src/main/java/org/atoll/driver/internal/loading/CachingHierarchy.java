package org.atoll.driver.internal.loading;

import java.net.URL;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.reef.tang.ExternalConstructor;
import org.apache.reef.tang.implementation.java.ClassHierarchyImpl;
import org.apache.reef.tang.types.Node;

/**
 * Tang's view of classes, with a memory of its answers. Tang's own asks the class loader and walks its tree at every
 * use of a name, which a starting process makes thousands of.
 */
class CachingHierarchy extends ClassHierarchyImpl {
    private final Map<String, Class<?>> classes = new ConcurrentHashMap<>();
    private final Map<String, Node> nodes = new ConcurrentHashMap<>();

    CachingHierarchy() {}

    CachingHierarchy(URL[] jars, Class<? extends ExternalConstructor<?>>[] parsers) {
        super(jars, parsers);
    }

    /** Finds a class that has not been asked for yet. */
    Class<?> load(String name) throws ClassNotFoundException {
        return super.classForName(name);
    }

    @Override
    public final Class<?> classForName(String name) throws ClassNotFoundException {
        Class<?> type = classes.get(name);
        if (type == null) {
            type = load(name);
            classes.put(name, type);
        }
        return type;
    }

    @Override
    public final synchronized Node getNode(String name) {
        Node node = nodes.get(name);
        if (node == null) {
            node = super.getNode(name);
            nodes.put(name, node);
        }
        return node;
    }
}
