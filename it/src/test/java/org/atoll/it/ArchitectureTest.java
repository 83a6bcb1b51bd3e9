package org.atoll.it;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaPackage;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.ReferencedClassObject;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.atoll.core.internal.json.Json;
import org.atoll.operators.Sums;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The rules of the layout. They live here because this module sees all the others. */
class ArchitectureTest {
    private static final String INTERNAL = "org.atoll..internal..";

    /** Each may depend only on those before it. */
    private static final List<String> MODULES =
            List.of("core", "parameters", "operators", "tasks", "driver", "trainer", "cli", "examples");

    private static JavaClasses classes;

    @BeforeAll
    static void importClasses() {
        // The rules go by names, so the libraries' classes need not be read.
        ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
        classes = new ClassFileImporter()
                .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
                .withImportOption(location -> !location.contains("-tests.jar"))
                .withImportOption(location -> MODULES.stream().anyMatch(module -> location.matches(locationOf(module))))
                .importPackages("org.atoll");
    }

    @Test
    void eachModuleDependsOnlyOnThoseBeforeIt() {
        for (int i = 0; i < MODULES.size(); i++) {
            assertThat(classes.that(in(MODULES.get(i)))).as(MODULES.get(i)).isNotEmpty();
            for (String later : MODULES.subList(i + 1, MODULES.size())) {
                forbid(in(MODULES.get(i)), in(later));
            }
        }
    }

    @Test
    void noPackagesFormACycle() {
        slices().matching("org.(**)").should().beFreeOfCycles().check(classes);
    }

    /** A package that loads a service depends on every provider, so no provider may lead back to it. */
    @Test
    void noServiceLoaderHidesACycle() {
        List<JavaClass> loaders = classes.stream()
                .filter(type -> type.getMethodCallsFromSelf().stream()
                        .anyMatch(call -> call.getTargetOwner().isEquivalentTo(ServiceLoader.class)))
                .toList();
        assertThat(loaders).extracting(JavaClass::getSimpleName).contains("Main");
        for (JavaClass loader : loaders) {
            List<JavaClass> providers = loader.getReferencedClassObjects().stream()
                    .map(ReferencedClassObject::getValue)
                    .filter(service -> service.isInterface() && classes.contain(service.getName()))
                    .flatMap(service -> service.getAllSubclasses().stream())
                    .filter(provider -> !provider.getPackageName().equals(loader.getPackageName()))
                    .toList();
            for (JavaClass provider : providers) {
                assertThat(packagesReachedFrom(provider.getPackage()))
                        .as("%s loads %s", loader.getName(), provider.getName())
                        .doesNotContain(loader.getPackageName());
            }
        }
    }

    private static Set<String> packagesReachedFrom(JavaPackage start) {
        Set<String> reached = new HashSet<>();
        Deque<JavaPackage> open = new ArrayDeque<>(List.of(start));
        while (!open.isEmpty()) {
            for (JavaPackage next : open.pop().getPackageDependenciesFromThisPackage()) {
                if (next.getName().startsWith("org.atoll") && reached.add(next.getName())) {
                    open.push(next);
                }
            }
        }
        return reached;
    }

    @Test
    void theCoreKnowsNothingOfReefTangOrHadoop() {
        forbid(in("core"), resideInAnyPackage("org.apache.reef..", "javax.inject..", "org.apache.hadoop.."));
    }

    @Test
    void theTrainerKnowsNothingOfReefTheGroupsOrTheDriver() {
        DescribedPredicate<JavaClass> sumsAndJson = JavaClass.Predicates.belongToAnyOf(Sums.class, Json.class);
        forbid(
                in("trainer"),
                resideInAnyPackage("org.apache.reef..")
                        .or(in("core").and(DescribedPredicate.not(sumsAndJson)))
                        .or(in("operators"))
                        .or(in("driver")));
    }

    @Test
    void theDriverKnowsNothingOfTheCommandLine() {
        forbid(in("driver"), resideInAPackage("picocli.."));
    }

    @Test
    void parametersKnowOnlyTang() {
        noClasses()
                .that()
                .resideInAPackage("org.atoll.parameters..")
                .should()
                .dependOnClassesThat()
                .resideOutsideOfPackages("org.atoll.parameters..", "org.apache.reef.tang.annotations", "java.lang..")
                .check(classes);
    }

    @Test
    void operatorsKnowNothingOfEvaluatorsOrHadoop() {
        forbid(
                "org.atoll.operators..",
                "org.apache.hadoop..",
                "org.apache.reef.driver..",
                "org.apache.reef.evaluator..",
                "org.apache.reef.runtime..",
                "org.apache.reef.task..");
    }

    @Test
    void tasksKnowNothingOfTheDriver() {
        forbid(
                "org.atoll.tasks..",
                "org.apache.reef.driver.evaluator..",
                "org.apache.reef.runtime..driver..",
                "org.apache.reef.io.network.group.api.driver..");
    }

    @Test
    void theExamplesAndTheTrainersCommandsUseThePublicApiAlone() {
        forbid(in("examples"), resideInAnyPackage(INTERNAL, "org.atoll.cli..", "org.atoll.trainer.."));
        forbid("org.atoll.cli.*..", INTERNAL);
    }

    @Test
    void membershipHasNoThreadsSocketsOrReefTypes() {
        String membership = "org.atoll.core.internal.membership..";
        forbid(membership, "org.apache.reef..", "java.net..", "java.nio..", "java.util.concurrent..");
        noClasses()
                .that()
                .resideInAPackage(membership)
                .should()
                .dependOnClassesThat()
                .haveNameMatching("java\\.lang\\.Thread|org\\.atoll\\..*\\.(Daemon|Network|Listener|JsonChannel)")
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .check(classes);
    }

    @Test
    void noPublicSignatureNamesAnInternalType() {
        List<JavaClass> api = classes.stream()
                .filter(type -> !resideInAnyPackage(INTERNAL, "org.atoll.cli").test(type) && isReachable(type))
                .toList();
        assertThat(api).extracting(JavaClass::getSimpleName).contains("Group", "Job", "Reporter");
        assertThat(api.stream().flatMap(ArchitectureTest::leaks)).isEmpty();
    }

    private static Stream<String> leaks(JavaClass type) {
        List<JavaType> named = new ArrayList<>(type.getInterfaces());
        type.getSuperclass().ifPresent(named::add);
        named.addAll(type.getTypeParameters());
        type.getFields().stream().filter(ArchitectureTest::isVisible).forEach(field -> named.add(field.getType()));
        type.getCodeUnits().stream().filter(ArchitectureTest::isVisible).forEach(unit -> {
            named.add(unit.getReturnType());
            named.addAll(unit.getParameterTypes());
            named.addAll(unit.getExceptionTypes());
        });
        return named.stream()
                .flatMap(signature -> signature.getAllInvolvedRawTypes().stream())
                .filter(resideInAPackage(INTERNAL))
                .map(internal -> type.getName() + " shows " + internal.getName());
    }

    private static boolean isReachable(JavaClass type) {
        return isVisible(type)
                && type.getEnclosingClass().map(ArchitectureTest::isReachable).orElse(true);
    }

    private static boolean isVisible(HasModifiers element) {
        return element.getModifiers().contains(JavaModifier.PUBLIC)
                || element.getModifiers().contains(JavaModifier.PROTECTED);
    }

    /** A class's package does not tell its module: released classes have kept their names when they moved. */
    private static DescribedPredicate<JavaClass> in(String module) {
        Pattern location = locationOf(module);
        return DescribedPredicate.describe(
                "are in " + module + "/",
                type -> type.getSource()
                        .filter(source ->
                                location.matcher(source.getUri().toString()).matches())
                        .isPresent());
    }

    /** Maven gives a module as its folder of classes or as its jar, depending on the phase. */
    private static Pattern locationOf(String module) {
        return Pattern.compile(".*/(" + module + "/target/classes|atoll-" + module + "-[^/]+\\.jar!)/.*");
    }

    private static void forbid(String subject, String... packages) {
        forbid(resideInAPackage(subject), resideInAnyPackage(packages));
    }

    private static void forbid(DescribedPredicate<JavaClass> subject, DescribedPredicate<JavaClass> forbidden) {
        noClasses().that(subject).should().dependOnClassesThat(forbidden).check(classes);
    }
}
