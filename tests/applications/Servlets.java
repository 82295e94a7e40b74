import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.stream.IntStream;
import org.apache.catalina.startup.Tomcat;

/** Serves a servlet from Tomcat on the loopback interface, and sums its answers. */
public class Servlets {
    static class Square extends HttpServlet {
        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response)
                throws IOException {
            long number = Long.parseLong(request.getParameter("number"));
            response.getWriter().print(number * number);
        }
    }

    public static void main(String[] arguments) throws Exception {
        Tomcat tomcat = new Tomcat();
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        Tomcat.addServlet(tomcat.addContext("", null), "square", new Square()).addMapping("/*");
        tomcat.start();
        String address = "http://127.0.0.1:" + tomcat.getConnector().getLocalPort() + "/?number=";
        HttpClient client = HttpClient.newHttpClient();
        System.out.println(IntStream.rangeClosed(1, 10_000).parallel()
            .mapToObj(number -> HttpRequest.newBuilder(URI.create(address + number)).build())
            .map(request -> client.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join())
            .mapToLong(response -> Long.parseLong(response.body())).sum());
        tomcat.stop();
        tomcat.destroy();
    }
}
