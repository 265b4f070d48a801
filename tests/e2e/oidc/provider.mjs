// A real OpenID provider for the tests: node provider.mjs FOLDER_WITH_NODE_MODULES
//
// It prints its issuer. Anybody signs in with any password, as the email address that they type.
// One whose name is in `forgeries` gets an ID token with that fault.

import { generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { createRequire } from "node:module";

const installed = createRequire(`${process.argv[2]}/`);
const { default: Provider } = await import(installed.resolve("oidc-provider"));

const newKey = () => generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey;
const webKey = (key, kid) => ({ ...key.export({ format: "jwk" }), kid });
const ownKey = newKey();
const nextKey = newKey();

const forgeries = {
  unchanged: {},
  audience: { claims: { aud: "another-client" } },
  issuer: { claims: { iss: "https://accounts.example.test" } },
  nonce: { claims: { nonce: "another-nonce" } },
  expired: { claims: { exp: Math.floor(Date.now() / 1000) - 5 } },
  signature: { key: nextKey },
  unsigned: { header: { alg: "none" } },
  "unknown-key": { header: { kid: "nobody's" } },
  "rotated-key": { header: { kid: "next" }, key: nextKey },
};

const decode = (part) => JSON.parse(Buffer.from(part, "base64url"));
const encode = (object) => Buffer.from(JSON.stringify(object)).toString("base64url");

let hasRotated = false;

function forge(token) {
  const [header, claims] = token.split(".", 2).map(decode);
  const name = claims.sub.split("@")[0];
  const forgery = forgeries[name];
  if (!forgery) return token;
  hasRotated ||= name === "rotated-key";
  const parts = [
    { ...header, ...forgery.header },
    { ...claims, ...forgery.claims },
  ];
  const text = parts.map(encode).join(".");
  const signature = sign("sha256", Buffer.from(text), forgery.key ?? ownKey);
  return `${text}.${signature.toString("base64url")}`;
}

const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
const issuer = `http://127.0.0.1:${server.address().port}`;

// A native client's loopback address may have any port.
const client = (id, path, secret) => ({
  client_id: id,
  client_secret: secret,
  token_endpoint_auth_method: secret ? "client_secret_post" : "none",
  application_type: "native",
  redirect_uris: [`http://127.0.0.1${path}`],
});

const provider = new Provider(issuer, {
  clients: [client("web", "/auth/callback", "the-web-secret"), client("cli", "/callback")],
  jwks: { keys: [webKey(ownKey, "own")] },
  claims: { email: ["email", "email_verified"] },
  conformIdTokenClaims: false,
  findAccount: (context, id) => ({
    accountId: id,
    claims: () => ({ sub: id, email: id, email_verified: !id.startsWith("unverified@") }),
  }),
});

provider.use(async (context, next) => {
  await next();
  if (context.body?.id_token) context.body.id_token = forge(context.body.id_token);
  if (context.path !== "/jwks") return;
  context.set("Cache-Control", "public, max-age=3600");
  const { kty, n, e } = webKey(nextKey);
  if (hasRotated) context.body = { keys: [...context.body.keys, { kty, n, e, kid: "next" }] };
});

server.on("request", provider.callback());
console.log(`issuer ${issuer}`);
