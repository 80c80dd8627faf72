// Get a token: from the address that `accord serve --open` opened, or from someone who pastes one.

import { draftOf, errorOf, field, submit } from "../parts/forms.js";
import { logo } from "../parts/icons.js";
import { prose } from "../parts/text.js";
import { ApiError, authorization, json, request, signIn } from "./api.js";
import { h } from "./dom.js";

const draft = draftOf("sign-in");

/** Returns whether it signed in. The secret leaves the address, and so the history, before anything else happens. */
export async function signInFromAddress() {
  const given = new URLSearchParams(location.hash.startsWith("#/") ? "" : location.hash.slice(1));
  if (!given.has("code") && !given.has("token")) return false;
  history.replaceState(null, "", location.pathname);
  return submit(draft, async () => {
    const token = given.get("token") ?? (await request("sign-in", json({ code: given.get("code") }))).token;
    await signInWith(token);
  });
}

async function signInWith(token) {
  if (!/^[!-~]+$/.test(token)) {
    throw new ApiError({ message: "That is not a token.", hints: ["Paste the whole token, and nothing else."] });
  }
  try {
    await request("view/overview", { headers: authorization(token) });
  } catch (error) {
    if (["UNAUTHORIZED", "FORBIDDEN", "UNREACHABLE"].includes(error.code)) throw error; // The page reports any other.
  }
  signIn(token);
}

export function signInPage() {
  document.title = "Sign in · Accord";
  const onsubmit = (event) => {
    event.preventDefault();
    submit(draft, ({ token }) => signInWith(token.trim()));
  };
  return h(
    "main.sign-in",
    {},
    logo(),
    h("h1", { tabindex: -1 }, "Sign in to Accord"),
    h("p.muted", {}, prose("`accord serve --open` signs you in by itself. Otherwise, paste a token.")),
    h(
      "form.form",
      { onsubmit },
      field(draft, "token", "Token", { tag: "input", type: "password", required: true, autofocus: true }),
      errorOf(draft),
      h("button.button.primary", {}, "Sign in"),
    ),
    h(
      "p.small.muted",
      {},
      prose("The first token is in `.git/accord/token`, and `accord token create --operator` makes more."),
    ),
  );
}
