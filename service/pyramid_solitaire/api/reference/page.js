for (const origin of document.querySelectorAll(".origin")) origin.textContent = location.origin;

for (const button of document.querySelectorAll("figcaption button")) {
  const code = button.closest("figure").querySelector("pre");
  button.hidden = false;
  button.ariaLive = "polite";
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      // Plain HTTP away from localhost has no clipboard.
      getSelection().selectAllChildren(code);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
}

const menu = document.getElementById("contents");
menu.addEventListener("click", () => menu.hidePopover());
