package org.atoll.testcluster;

import com.google.inject.servlet.GuiceFilter;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.service.Service;
import org.apache.hadoop.yarn.webapp.WebApp;

/** Lets YARN's daemons serve their pages from one JVM. Guice keeps its routes in a static field, so the last wins. */
final class Pages {
    /** Guice warns of the very thing that is fixed here. The log manager holds loggers weakly. */
    private static final Logger GUICE = Logger.getLogger(GuiceFilter.class.getName());

    private Pages() {}

    /** Ties the daemon that has just started to the routes that it has just set. */
    static void keepRoutes(Service daemon) throws IllegalAccessException {
        GUICE.setLevel(Level.SEVERE);
        WebApp pages = (WebApp) FieldUtils.readField(daemon, "webApp", true);
        Object filter = pages.httpServer()
                .getWebAppContext()
                .getServletHandler()
                .getFilter("guice")
                .getFilter();
        Object routes = FieldUtils.readStaticField(GuiceFilter.class, "pipeline", true);
        FieldUtils.writeField(filter, "injectedPipeline", routes, true);
    }
}
