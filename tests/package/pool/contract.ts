import {
  autoincrement,
  defineContract,
  postgres15,
  postgresDriver,
} from "@prisma/orm-postgres/contract-builder";

export const contract = defineContract(
  { requiredCapabilities: [...postgres15, ...postgresDriver] },
  ({ field, model, type }) => ({
    models: {
      Note: model("Note", {
        fields: {
          id: field.column(type.Int()).default(autoincrement()).id(),
          owner: field.column(type.String()),
          text: field.column(type.String()),
        },
      }).sql({ table: "Note" }),
    },
  }),
);

export interface Database {
  Note: { owner: string; text: string };
}
