import { withSubPath } from "../browser/address";
import { CONTACT, SITE_PAGES } from "./site";
import "./site.css";

function Contact() {
  const isEmail = /^[^\s@:]+@[^\s@]+$/.test(CONTACT);
  const href = isEmail ? `mailto:${CONTACT}` : /^(https?:|mailto:|tel:)\S+$/i.exec(CONTACT)?.[0];
  return (
    <span>Contact: {href ? <a href={href}>{CONTACT.replace(/^mailto:/, "")}</a> : CONTACT}</span>
  );
}

/** The operator's pages and contact. */
export function SiteLinks({ onFollow }: { onFollow?(): void }) {
  return (
    <nav class="site-links" aria-label="About this site">
      {SITE_PAGES.map(({ path, title }) => (
        <a key={path} href={withSubPath(path)} onClick={onFollow}>
          {title}
        </a>
      ))}
      {CONTACT && <Contact />}
    </nav>
  );
}
