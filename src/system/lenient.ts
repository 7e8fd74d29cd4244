import * as z from "zod/mini";

/** A field of outside data that counts as absent when it cannot be read, so that it does not cost us the rest. */
export const lenient = <T>(schema: z.ZodMiniType<T>) => z.catch(z.optional(schema), undefined);
