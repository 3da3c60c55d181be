import { useRef } from "preact/hooks";
import { type CreateOptions, newIdempotencyKey } from "pyramid-solitaire-client";

/** Wraps a create, so that sending the same form again after a lost answer makes nothing new. */
export function useCreate<Form, Made>(
  create: (form: Form, options: CreateOptions) => Promise<Made>,
): (form: Form) => Promise<Made> {
  const unanswered = useRef(new Map<string, string>()).current;
  return async (form) => {
    const content = JSON.stringify(form);
    const idempotencyKey = unanswered.get(content) ?? newIdempotencyKey();
    unanswered.set(content, idempotencyKey);
    const made = await create(form, { idempotencyKey });
    unanswered.clear();
    return made;
  };
}
