import { change, request } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { field, form } from "../parts/forms.js";
import { gate } from "../parts/frame.js";
import { errorNotice } from "../parts/notices.js";

/** Sends one file through a link that an agent made. It needs no sign-in. @param {string} key */
export async function uploadLinkPage(key) {
  const link = `/transfer?${new URLSearchParams({ key })}`;
  /** @type {{ project: string, repo: string, path: string }} */
  let target;
  try {
    target = await (await request(link, {})).json();
  } catch (error) {
    return gate("This link does not work", errorNotice(error));
  }
  const card = h("div", { class: "stack" });
  const picker = h("input", { type: "file", required: true });
  const upload = async () => {
    const { version, merged } = await (await change(link, { method: "PUT", body: picker.files?.[0] })).json();
    fill(
      card,
      h(
        "p",
        { role: "status" },
        `Saved as version ${version}.`,
        merged && " Someone had changed or moved the file meanwhile, and both changes were kept.",
      ),
    );
  };
  fill(
    card,
    h(
      "p",
      {},
      "It will be saved as ",
      h("strong", {}, h("bdi", {}, target.path)),
      ` in ${target.project}/${target.repo}, where that project's members can read it.`,
    ),
    form(upload, field("File", picker), h("button", { class: "primary" }, "Upload")),
  );
  return gate("Upload a file", card);
}
