import shapes from "../../../../service/pyramid_solitaire/api/pictures/card_art/shapes.svg?raw";

/** The shapes that every card refers to, put into the page once. */
export function CardArt() {
  return <div class="card-art" aria-hidden="true" dangerouslySetInnerHTML={{ __html: shapes }} />;
}
