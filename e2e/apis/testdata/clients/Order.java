import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Creates an order with the named client at the URL, and retries. With "keyed" after it, every attempt has one key. */
public class Order {
    static final String BODY = "{\"item\": \"tea\"}";

    public static void main(String[] args) throws InterruptedException {
        URI url = URI.create(args[1]);
        List<String> headers = new ArrayList<>(List.of("Content-Type", "application/json"));
        if (args[2].equals("keyed")) {
            headers.addAll(List.of("Idempotency-Key", UUID.randomUUID().toString()));
        }
        for (int attempt = 0; attempt < 3; attempt++) {
            try {
                int status = args[0].equals("HttpClient") ? withClient(url, headers) : withConnection(url, headers);
                if (status == 201) {
                    System.exit(0);
                }
            } catch (IOException error) {
                System.out.println(error);
            }
        }
        System.exit(1);
    }

    static int withClient(URI url, List<String> headers) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(url)
            .headers(headers.toArray(String[]::new))
            .POST(HttpRequest.BodyPublishers.ofString(BODY))
            .build();
        return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.discarding()).statusCode();
    }

    static int withConnection(URI url, List<String> headers) throws IOException {
        HttpURLConnection connection = (HttpURLConnection) url.toURL().openConnection();
        for (int i = 0; i < headers.size(); i += 2) {
            connection.setRequestProperty(headers.get(i), headers.get(i + 1));
        }
        connection.setDoOutput(true);
        connection.getOutputStream().write(BODY.getBytes());
        return connection.getResponseCode();
    }
}
