package dev.proxychain.server.internal.http;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.pathmap.UriTemplatePathSpec;

/** Finds a request's route. Paths are matched as sent, so an encoded slash stays in its name. */
final class Router {
  /** The variables are still percent-encoded. */
  record Match(Route route, Map<String, String> variables) {}

  private record Resource(UriTemplatePathSpec path, Map<String, Route> methods) {}

  private final List<Resource> resources;

  Router(List<Route> routes) {
    Map<String, Resource> byPath = new HashMap<>();
    for (Route route : routes) {
      Resource resource =
          byPath.computeIfAbsent(
              route.path(), path -> new Resource(new UriTemplatePathSpec(path), new TreeMap<>()));
      resource.methods().put(route.method(), route);
      if (!route.changes()) {
        resource.methods().put("HEAD", route);
      }
    }
    resources = List.copyOf(byPath.values());
  }

  Match match(String method, String rawPath) {
    Resource resource =
        resources.stream()
            .filter(one -> one.path().matches(rawPath))
            .findFirst()
            .orElseThrow(
                () ->
                    new Problem(
                        HttpStatus.NOT_FOUND_404, "There is no such path. See /v1/openapi.json."));
    Route route = resource.methods().get(method);
    if (route == null) {
      String allowed = String.join(", ", resource.methods().keySet());
      throw new Problem(HttpStatus.METHOD_NOT_ALLOWED_405, "This path takes " + allowed + ".")
          .withHeader("Allow", allowed);
    }
    return new Match(route, resource.path().getPathParams(rawPath));
  }
}
