/** Whatever the shell has set, a test reaches only the servers that it names. Empty counts as unset. */
export const UNSET = {
  PORT: "",
  HOST: "",
  PUBLIC_URL: "",
  DATABASE_URL: "",
  DATA_DIR: "",
  LAB: "",
  STRIPE_SECRET_KEY: "",
  STRIPE_API_URL: "",
  STRIPE_WEBHOOK_SECRET: "",
  PAYMENT_CONCURRENCY: "",
  SMTP_URL: "",
};
