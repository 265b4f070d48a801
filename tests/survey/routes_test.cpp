#include <fmt/format.h>

#include <algorithm>
#include <catch2/catch.hpp>

#include "repo.h"

namespace rook::test {
namespace {

Lines routes_of(const Files& files) {
  Lines lines;
  for (const auto& route : survey_of(files).routes) {
    lines.push_back(fmt::format("{} {} {}:{}-{}", route.method, route.path, route.file,
                                route.first_line, route.last_line));
  }
  std::ranges::sort(lines);
  return lines;
}

TEST_CASE("FastAPI routes have the prefixes of every router above them") {
  CHECK(routes_of({{"src/shop/config.py", "class Settings:\n    API: str = '/api/v1'\n"},
                   {"src/shop/main.py", R"py(from shop.api import api
app = FastAPI()
app.include_router(api, prefix=settings.API)
)py"},
                   {"src/shop/api/__init__.py", R"py(from . import orders
api = APIRouter()
api.include_router(orders.router, prefix="/shop")
)py"},
                   {"src/shop/api/orders.py", R"py(router = APIRouter(prefix="/orders")
# @router.get("/old")
@router.post(
    "/{order_id:int}/refunds",
)
@audited
async def refund(
    order_id: int,
):
    """Unlike
@router.get("/none")
    """
    return 1

@router.get("")
def orders(): ...
)py"}}) == Lines{"GET /api/v1/shop/orders src/shop/api/orders.py:15-16",
                 "POST /api/v1/shop/orders/{order_id}/refunds src/shop/api/orders.py:3-13"});
}

TEST_CASE("Flask blueprints, resources and URL rules") {
  CHECK(routes_of({{"shop/__init__.py", R"py(def create_app():
    app = Flask(__name__)
    from shop.carts import bp as carts
    app.register_blueprint(carts, url_prefix="/carts")
    app.add_url_rule("/ping", "ping", ping)
    api.add_resource(Item, "/items/<id>")
def ping():
    return ""
class Item(Resource):
    def put(self, id):
        pass
)py"},
                   {"shop/carts/__init__.py", "bp = Blueprint('c', __name__, url_prefix='/c')\n"},
                   {"shop/carts/views.py", R"py(from shop.carts import bp
@bp.route("/<int:id>", methods=["GET", "DELETE"])
def cart(id):
    pass
)py"}}) == Lines{"DELETE /carts/{id} shop/carts/views.py:2-4",
                 "GET /carts/{id} shop/carts/views.py:2-4", "GET /ping shop/__init__.py:7-8",
                 "PUT /items/{id} shop/__init__.py:10-11"});
}

TEST_CASE("Django's includes, views and REST Framework routers") {
  CHECK(routes_of({{"site/urls.py", R"py(urlpatterns = [
    path("admin/", admin.site.urls),
    path("api/", include("shop.urls")),
]
)py"},
                   {"shop/urls.py", R"py(from . import views
router = DefaultRouter()
router.register(r"orders", views.Orders)
urlpatterns = [
    path("v1/", include(router.urls)),
    re_path(r"^pay/(?P<pk>\d+)/$", views.pay),
    path("items/", views.Items.as_view()),
]
)py"},
                   {"shop/views.py", R"py(class Orders(ReadOnlyModelViewSet):
    @action(detail=True, methods=["post"])
    def cancel(self, request, pk):
        pass
@require_POST
def pay(request, pk):
    pass
class Items(ListCreateAPIView):
    pass
)py"}}) == Lines{"GET /api/items/ shop/views.py:8-9", "GET /api/v1/orders/ shop/views.py:1-4",
                 "GET /api/v1/orders/{pk}/ shop/views.py:1-4", "POST /api/items/ shop/views.py:8-9",
                 "POST /api/pay/{pk}/ shop/views.py:6-7",
                 "POST /api/v1/orders/{pk}/cancel/ shop/views.py:2-4"});
}

TEST_CASE("Express routers, chains and controllers, but no client's requests") {
  CHECK(routes_of({{"app.js", R"js(const api = require("./routes");
app.use(express.json());
app.use("/api", auth, api);
const reply = await api.post("/charges", body);
)js"},
                   {"routes/index.js", "router.use('/orders', require('./orders'));\n"},
                   {"routes/orders.js", R"js(const orders = require("../orders");
router.post("/", check(/[)']/), async (req, res) => {
  res.send(`)`);
});
router.route("/:id(\\d+)")
  .get(orders.show)
  .delete(auth, wrap(orders.remove));
)js"},
                   {"orders.js", R"js(exports.show = (req, res) => {
};
async function remove(req, res) {
}
)js"}}) == Lines{"DELETE /api/orders/{id} orders.js:3-4", "GET /api/orders/{id} orders.js:1-2",
                 "POST /api/orders routes/orders.js:2-4"});
}

TEST_CASE("Fastify plug-ins, inline, imported and autoloaded") {
  CHECK(routes_of({{"src/app.ts", R"js(import { carts } from "./carts.js";
app.register(carts, { prefix: "/carts" });
app.register(async (v2) => {
  v2.route({ method: "PUT", url: "/a", handler: async () => 1 });
}, { prefix: "/v2" });
app.register(AutoLoad, { dir: join(here, "routes") });
)js"},
                   {"src/carts.ts", R"js(export async function carts(app: FastifyInstance) {
  app.get<{ Params: Id }>("/:id", { schema }, async () => {
  });
}
)js"},
                   {"src/routes/tags/index.ts", "fastify.get('/', async () => []);\n"}}) ==
        Lines{"GET /carts/{id} src/carts.ts:2-3", "GET /tags src/routes/tags/index.ts:1-1",
              "PUT /v2/a src/app.ts:4-4"});
}

TEST_CASE("Go's standard mux, chi, Gin, Echo and gorilla") {
  CHECK(routes_of({{"std.go", R"go(func std() {
	mux.HandleFunc("POST /pay/{id}", s.pay)
	api := r.PathPrefix("/g").Subrouter()
	api.HandleFunc("/{id:[0-9]+}", s.pay).Methods(http.MethodPut)
}
func (s *Server) pay(w http.ResponseWriter, r *http.Request) {
}
)go"},
                   {"chi.go", R"go(func top() {
	r.Route("/v1", func(r chi.Router) {
		r.Mount("/carts", carts())
	})
}
func carts() http.Handler {
	r.With(auth).Get("/{id}", func(w http.ResponseWriter, r *http.Request) {
	})
}
)go"},
                   {"gin.go", R"go(func engine() {
	v2 := e.Group("/v2")
	users(v2)
	tags(v2.Group("/tags"))
}
func users(g *gin.RouterGroup) {
	g.POST("/users/:id", missing)
}
func tags(g *echo.Group) {
	g.GET("", missing)
}
)go"}}) == Lines{"GET /v1/carts/{id} chi.go:7-8", "GET /v2/tags gin.go:10-10",
                 "POST /pay/{id} std.go:6-7", "POST /v2/users/{id} gin.go:7-7",
                 "PUT /g/{id} std.go:6-7"});
}

TEST_CASE("Spring controllers") {
  CHECK(routes_of({{"Orders.java", R"java(@RestController
@RequestMapping("/orders")
public class Orders {
  @PostMapping
  @ResponseStatus(CREATED)
  Order add(@RequestBody Order order)
      throws Refused {
  }
  @RequestMapping(path = {"/{id}"}, method = RequestMethod.DELETE)
  void remove(@PathVariable long id) {}
}
)java"}}) == Lines{"DELETE /orders/{id} Orders.java:9-10", "POST /orders Orders.java:4-8"});
}

TEST_CASE("Hand-rolled routers") {
  CHECK(routes_of({{"a.py", R"py(@route("POST /a/:id")
def add(request):
    pass
TABLE = [
    ("PUT", re.compile(r"^/b/(\d+)/c/([^/]+)$"), add),
]
class Handler:
    def do_DELETE(self):
        parts = self.path.split("/")
        if self.path == "/d":
            pass
)py"},
                   {"b.js", R"js(const table = [
  ["GET", /^\/e\/(\w+)$/, () => {
  }],
];
if (req.method === "POST" && path === "/f") {
}
fetch("/g", { method: "POST" });
)js"}}) == Lines{"DELETE /d a.py:10-11", "GET /e/{id} b.js:2-3", "POST /a/{id} a.py:1-3",
                 "POST /f b.js:5-6", "PUT /b/{id}/c/{id2} a.py:2-3"});
}

TEST_CASE("Routers that mount each other, and code that is cut off, do no harm") {
  CHECK(routes_of({{"a.js", "a.use('/a', b);\nb.use('/b', a);\na.get('/x', f);\na.get('/y', ("},
                   {"b.py", "@app.get('/z"},
                   {"c.java", "@GetMapping"},
                   {"d.go", "r.Get(\"/x\", `"}})
            .front() == "GET / c.java:1-1");
}

TEST_CASE("A route is found by a model's path, with or without its prefix") {
  const auto survey = survey_of({{"a.js", R"js(on("GET /orders/:id", f);
on("GET /orders/mine", f);
on("GET /:slug", f);
)js"}});
  const auto line_of = [&](const char* path) {
    const auto* route = survey.find_route("GET", path);
    return route == nullptr ? 0 : route->first_line;
  };
  CHECK(line_of("/orders/{{ order.id }}?all=1") == 1);
  CHECK(line_of("/api/orders/{order_id}/") == 1);
  CHECK(line_of("/orders/mine") == 2);
  CHECK(line_of("/carts/{id}") == 0);
  CHECK(survey.find_route("POST", "/orders/mine") == nullptr);
}

}  // namespace
}  // namespace rook::test
