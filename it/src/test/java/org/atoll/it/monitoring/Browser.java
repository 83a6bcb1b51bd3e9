package org.atoll.it.monitoring;

import com.sun.security.auth.module.UnixSystem;
import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.atoll.trainer.harness.Needs;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** The installed Chromium, headless, and able to reach this machine alone. */
public final class Browser implements AutoCloseable {
    /** Warns that it has no bindings for Chromium's debugging protocol, which is not used here. */
    private static final Logger SELENIUM = Logger.getLogger("org.openqa.selenium");

    private final ChromeDriver chromium;

    public Browser() {
        SELENIUM.setLevel(Level.SEVERE);
        File driver = Needs.program("chromedriver", "chromium-driver").toFile();
        ChromeOptions options = new ChromeOptions()
                .setBinary(Needs.program("chromium", "chromium").toFile())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
                        "--window-size=1280,900");
        if (new UnixSystem().getUid() == 0) {
            // Chromium refuses to start as root with its sandbox.
            options.addArguments("--no-sandbox");
        }
        // With both programs named, Selenium looks for no download.
        chromium = new ChromeDriver(
                new ChromeDriverService.Builder().usingDriverExecutable(driver).build(), options);
    }

    public void open(String url) {
        chromium.get(url);
    }

    /** Lays pages out for a screen of this width. */
    void resize(int width) {
        chromium.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 900, "deviceScaleFactor", 1, "mobile", false));
    }

    /** Presses the mouse in the middle of an element, and lets go this many pixels to the right. */
    void drag(String selector, int pixels) {
        new Actions(chromium)
                .clickAndHold(find(selector))
                .moveByOffset(pixels / 2, 0)
                .moveByOffset(pixels / 2, 0)
                .release()
                .perform();
    }

    WebElement find(String selector) {
        return chromium.findElement(By.cssSelector(selector));
    }

    public Object evaluate(String expression, Object... arguments) {
        return chromium.executeScript("return " + expression, arguments);
    }

    /** Returns the visible text of the first match. One script finds and reads it, since the page replaces its rows. */
    public String text(String selector) {
        return (String) evaluate("document.querySelector(arguments[0])?.innerText ?? ''", selector);
    }

    /** Returns the errors since the last call: failed scripts, failed loads, and whatever the page's policy blocked. */
    List<String> errors() {
        return chromium.manage().logs().get(LogType.BROWSER).getAll().stream()
                .filter(entry -> entry.getLevel().equals(Level.SEVERE))
                .map(LogEntry::getMessage)
                .toList();
    }

    @Override
    public void close() {
        chromium.quit();
    }
}
