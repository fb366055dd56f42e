-- Made by running release 0.2.0, then `pg_dump --inserts --no-owner`, less its comments and session settings.
CREATE SCHEMA pgboss;
CREATE SCHEMA simulator;
CREATE TYPE pgboss.job_state AS ENUM (
    'created',
    'retry',
    'active',
    'completed',
    'cancelled',
    'failed'
);
CREATE TYPE public."OrderStatus" AS ENUM (
    'pending',
    'paid',
    'payment_failed',
    'needs_review'
);
CREATE TYPE public."PaymentStatus" AS ENUM (
    'pending',
    'succeeded',
    'declined',
    'unknown'
);
CREATE TYPE public."ReceiptStatus" AS ENUM (
    'delayed',
    'sent',
    'refused',
    'undelivered'
);
CREATE FUNCTION pgboss.create_queue(queue_name text, options json) RETURNS void
    LANGUAGE plpgsql
    AS $_$
    DECLARE
      table_name varchar := 'j' || encode(sha224(queue_name::bytea), 'hex');
      queue_created_on timestamptz;
    BEGIN
      WITH q as (
      INSERT INTO pgboss.queue (
        name,
        policy,
        retry_limit,
        retry_delay,
        retry_backoff,
        expire_seconds,
        retention_minutes,
        dead_letter,
        partition_name
      )
      VALUES (
        queue_name,
        options->>'policy',
        (options->>'retryLimit')::int,
        (options->>'retryDelay')::int,
        (options->>'retryBackoff')::bool,
        (options->>'expireInSeconds')::int,
        (options->>'retentionMinutes')::int,
        options->>'deadLetter',
        table_name
      )
      ON CONFLICT DO NOTHING
      RETURNING created_on
      )
      SELECT created_on into queue_created_on from q;
      IF queue_created_on IS NULL THEN
        RETURN;
      END IF;
      EXECUTE format('CREATE TABLE pgboss.%I (LIKE pgboss.job INCLUDING DEFAULTS)', table_name);
      EXECUTE format('ALTER TABLE pgboss.%1$I ADD PRIMARY KEY (name, id)', table_name);
      EXECUTE format('ALTER TABLE pgboss.%1$I ADD CONSTRAINT q_fkey FOREIGN KEY (name) REFERENCES pgboss.queue (name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED', table_name);
      EXECUTE format('ALTER TABLE pgboss.%1$I ADD CONSTRAINT dlq_fkey FOREIGN KEY (dead_letter) REFERENCES pgboss.queue (name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED', table_name);
      EXECUTE format('CREATE UNIQUE INDEX %1$s_i1 ON pgboss.%1$I (name, COALESCE(singleton_key, '''')) WHERE state = ''created'' AND policy = ''short''', table_name);
      EXECUTE format('CREATE UNIQUE INDEX %1$s_i2 ON pgboss.%1$I (name, COALESCE(singleton_key, '''')) WHERE state = ''active'' AND policy = ''singleton''', table_name);
      EXECUTE format('CREATE UNIQUE INDEX %1$s_i3 ON pgboss.%1$I (name, state, COALESCE(singleton_key, '''')) WHERE state <= ''active'' AND policy = ''stately''', table_name);
      EXECUTE format('CREATE UNIQUE INDEX %1$s_i4 ON pgboss.%1$I (name, singleton_on, COALESCE(singleton_key, '''')) WHERE state <> ''cancelled'' AND singleton_on IS NOT NULL', table_name);
      EXECUTE format('CREATE INDEX %1$s_i5 ON pgboss.%1$I (name, start_after) INCLUDE (priority, created_on, id) WHERE state < ''active''', table_name);
      EXECUTE format('ALTER TABLE pgboss.%I ADD CONSTRAINT cjc CHECK (name=%L)', table_name, queue_name);
      EXECUTE format('ALTER TABLE pgboss.job ATTACH PARTITION pgboss.%I FOR VALUES IN (%L)', table_name, queue_name);
    END;
    $_$;
CREATE FUNCTION pgboss.delete_queue(queue_name text) RETURNS void
    LANGUAGE plpgsql
    AS $$
    DECLARE
      table_name varchar;
    BEGIN
      WITH deleted as (
        DELETE FROM pgboss.queue
        WHERE name = queue_name
        RETURNING partition_name
      )
      SELECT partition_name from deleted INTO table_name;
      EXECUTE format('DROP TABLE IF EXISTS pgboss.%I', table_name);
    END;
    $$;
CREATE FUNCTION public.complete_receipt() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
  UPDATE "Order" SET "receiptStatus" = 'sent' WHERE "id" = NEW."orderId" RETURNING "guestId" INTO NEW."guestId";
  RETURN NEW;
END $$;
CREATE TABLE pgboss.archive (
    id uuid NOT NULL,
    name text NOT NULL,
    priority integer NOT NULL,
    data jsonb,
    state pgboss.job_state NOT NULL,
    retry_limit integer NOT NULL,
    retry_count integer NOT NULL,
    retry_delay integer NOT NULL,
    retry_backoff boolean NOT NULL,
    start_after timestamp with time zone NOT NULL,
    started_on timestamp with time zone,
    singleton_key text,
    singleton_on timestamp without time zone,
    expire_in interval NOT NULL,
    created_on timestamp with time zone NOT NULL,
    completed_on timestamp with time zone,
    keep_until timestamp with time zone NOT NULL,
    output jsonb,
    dead_letter text,
    policy text,
    archived_on timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE pgboss.job (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    priority integer DEFAULT 0 NOT NULL,
    data jsonb,
    state pgboss.job_state DEFAULT 'created'::pgboss.job_state NOT NULL,
    retry_limit integer DEFAULT 2 NOT NULL,
    retry_count integer DEFAULT 0 NOT NULL,
    retry_delay integer DEFAULT 0 NOT NULL,
    retry_backoff boolean DEFAULT false NOT NULL,
    start_after timestamp with time zone DEFAULT now() NOT NULL,
    started_on timestamp with time zone,
    singleton_key text,
    singleton_on timestamp without time zone,
    expire_in interval DEFAULT '00:15:00'::interval NOT NULL,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    completed_on timestamp with time zone,
    keep_until timestamp with time zone DEFAULT (now() + '14 days'::interval) NOT NULL,
    output jsonb,
    dead_letter text,
    policy text
)
PARTITION BY LIST (name);
CREATE TABLE pgboss.j267a6c8fceeabee91a9dd84e127c28f42055200b671357c60c4989ee (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    priority integer DEFAULT 0 NOT NULL,
    data jsonb,
    state pgboss.job_state DEFAULT 'created'::pgboss.job_state NOT NULL,
    retry_limit integer DEFAULT 2 NOT NULL,
    retry_count integer DEFAULT 0 NOT NULL,
    retry_delay integer DEFAULT 0 NOT NULL,
    retry_backoff boolean DEFAULT false NOT NULL,
    start_after timestamp with time zone DEFAULT now() NOT NULL,
    started_on timestamp with time zone,
    singleton_key text,
    singleton_on timestamp without time zone,
    expire_in interval DEFAULT '00:15:00'::interval NOT NULL,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    completed_on timestamp with time zone,
    keep_until timestamp with time zone DEFAULT (now() + '14 days'::interval) NOT NULL,
    output jsonb,
    dead_letter text,
    policy text,
    CONSTRAINT cjc CHECK ((name = 'receipt'::text))
);
CREATE TABLE pgboss.j30f522168b6b4f3ddb4fe5475a3b61dfba43ee59b4c685a24d3c14a9 (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    priority integer DEFAULT 0 NOT NULL,
    data jsonb,
    state pgboss.job_state DEFAULT 'created'::pgboss.job_state NOT NULL,
    retry_limit integer DEFAULT 2 NOT NULL,
    retry_count integer DEFAULT 0 NOT NULL,
    retry_delay integer DEFAULT 0 NOT NULL,
    retry_backoff boolean DEFAULT false NOT NULL,
    start_after timestamp with time zone DEFAULT now() NOT NULL,
    started_on timestamp with time zone,
    singleton_key text,
    singleton_on timestamp without time zone,
    expire_in interval DEFAULT '00:15:00'::interval NOT NULL,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    completed_on timestamp with time zone,
    keep_until timestamp with time zone DEFAULT (now() + '14 days'::interval) NOT NULL,
    output jsonb,
    dead_letter text,
    policy text,
    CONSTRAINT cjc CHECK ((name = 'charge'::text))
);
CREATE TABLE pgboss.queue (
    name text NOT NULL,
    policy text,
    retry_limit integer,
    retry_delay integer,
    retry_backoff boolean,
    expire_seconds integer,
    retention_minutes integer,
    dead_letter text,
    partition_name text,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    updated_on timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE pgboss.schedule (
    name text NOT NULL,
    cron text NOT NULL,
    timezone text,
    data jsonb,
    options jsonb,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    updated_on timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE pgboss.subscription (
    event text NOT NULL,
    name text NOT NULL,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    updated_on timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE pgboss.version (
    version integer NOT NULL,
    maintained_on timestamp with time zone,
    cron_on timestamp with time zone,
    monitored_on timestamp with time zone
);
CREATE TABLE public."DemoOrder" (
    "orderId" text NOT NULL,
    key text NOT NULL
);
CREATE TABLE public."IdempotencyKey" (
    scope text NOT NULL,
    key text NOT NULL,
    fingerprint text NOT NULL,
    answer text,
    "createdAt" timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    "expiresAt" timestamp(3) with time zone NOT NULL
);
CREATE TABLE public."Order" (
    id text NOT NULL,
    number integer NOT NULL,
    "guestId" text NOT NULL,
    status public."OrderStatus" DEFAULT 'pending'::public."OrderStatus" NOT NULL,
    "paymentError" text,
    "totalCents" integer NOT NULL,
    name text NOT NULL,
    email text NOT NULL,
    address text NOT NULL,
    "createdAt" timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    "cardsTried" integer DEFAULT 1 NOT NULL,
    "receiptStatus" public."ReceiptStatus"
);
CREATE TABLE public."OrderItem" (
    "orderId" text NOT NULL,
    "productId" text NOT NULL,
    name text NOT NULL,
    "priceCents" integer NOT NULL,
    quantity integer NOT NULL
);
CREATE SEQUENCE public."Order_number_seq"
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public."Order_number_seq" OWNED BY public."Order".number;
CREATE TABLE public."Payment" (
    id text NOT NULL,
    "orderId" text NOT NULL,
    "paymentMethod" text NOT NULL,
    "amountCents" integer NOT NULL,
    status public."PaymentStatus" DEFAULT 'pending'::public."PaymentStatus" NOT NULL,
    "providerId" text,
    "createdAt" timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    "unknownCause" text
);
CREATE TABLE public."Product" (
    id text NOT NULL,
    "position" integer NOT NULL,
    name text NOT NULL,
    description text NOT NULL,
    "priceCents" integer NOT NULL,
    stock integer,
    CONSTRAINT "Product_stock_check" CHECK ((stock >= 0))
);
CREATE TABLE public."Receipt" (
    "orderId" text NOT NULL,
    "messageId" text NOT NULL,
    subject text NOT NULL,
    text text NOT NULL,
    "sentAt" timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    "guestId" text NOT NULL
);
CREATE TABLE public."Secret" (
    name text NOT NULL,
    value text NOT NULL
);
CREATE TABLE public._prisma_migrations (
    id character varying(36) NOT NULL,
    checksum character varying(64) NOT NULL,
    finished_at timestamp with time zone,
    migration_name character varying(255) NOT NULL,
    logs text,
    rolled_back_at timestamp with time zone,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    applied_steps_count integer DEFAULT 0 NOT NULL
);
CREATE TABLE simulator.charges (
    id text,
    amount_cents integer NOT NULL,
    order_id text,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE simulator.requests (
    key text NOT NULL,
    parameters text NOT NULL,
    status integer NOT NULL,
    body text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    order_id text
);
ALTER TABLE ONLY pgboss.job ATTACH PARTITION pgboss.j267a6c8fceeabee91a9dd84e127c28f42055200b671357c60c4989ee FOR VALUES IN ('receipt');
ALTER TABLE ONLY pgboss.job ATTACH PARTITION pgboss.j30f522168b6b4f3ddb4fe5475a3b61dfba43ee59b4c685a24d3c14a9 FOR VALUES IN ('charge');
ALTER TABLE ONLY public."Order" ALTER COLUMN number SET DEFAULT nextval('public."Order_number_seq"'::regclass);
INSERT INTO pgboss.j267a6c8fceeabee91a9dd84e127c28f42055200b671357c60c4989ee VALUES ('7e2c6d1c-d953-4d7d-bca2-d2d9754609ce', 'receipt', 0, '{"id": "01a2bf64-c868-7444-9037-1fb1166ffa7e", "tries": 5}', 'created', 1000000, 0, 1, false, '2026-12-29 01:23:33.463187+00', NULL, NULL, NULL, '00:00:20', '2026-12-29 01:23:25.463187+00', NULL, '2036-12-29 01:23:25.463187+00', NULL, NULL, NULL);
INSERT INTO pgboss.j30f522168b6b4f3ddb4fe5475a3b61dfba43ee59b4c685a24d3c14a9 VALUES ('7e644037-a389-44f0-a56e-d5605d763a5b', 'charge', 0, '{"id": "6aa5e999-9c22-48f6-980a-e1ababb20ee0", "tries": 4}', 'created', 1000000, 0, 1, false, '2026-12-29 01:23:29.799147+00', NULL, NULL, NULL, '00:00:20', '2026-12-29 01:23:25.799147+00', NULL, '2036-12-29 01:23:25.799147+00', NULL, NULL, NULL);
INSERT INTO pgboss.queue VALUES ('receipt', 'standard', NULL, NULL, NULL, NULL, NULL, NULL, 'j267a6c8fceeabee91a9dd84e127c28f42055200b671357c60c4989ee', '2026-12-29 01:22:41.268609+00', '2026-12-29 01:22:41.268609+00');
INSERT INTO pgboss.queue VALUES ('charge', 'standard', NULL, NULL, NULL, NULL, NULL, NULL, 'j30f522168b6b4f3ddb4fe5475a3b61dfba43ee59b4c685a24d3c14a9', '2026-12-29 01:22:41.464169+00', '2026-12-29 01:22:41.464169+00');
INSERT INTO pgboss.version VALUES (24, NULL, NULL, NULL);
INSERT INTO public."IdempotencyKey" VALUES ('i3oo8_B5geCRX9OHPpaTqA', 'paid', '8a498d6a20521e84c13cb5c9c0876c0aeff95e805da625ff840e01608699f934', '{"json":{"ok":true,"data":{"id":"01a2bf64-7a62-71c8-87ee-26b9e4d55f6e","number":1,"status":"pending","paymentError":null,"totalCents":2400,"items":[{"productId":"notebook","name":"Dot-grid notebook","priceCents":1200,"quantity":2}],"customer":{"name":"Zoë Müller","email":"zoe@example.com","address":"1 Loop Lane"},"createdAt":"2026-12-29T01:22:42.919Z","cardsTried":1,"receiptStatus":null}},"meta":{"values":{"data.createdAt":["Date"]},"v":1}}', '2026-12-29 01:22:42.716+00', '2026-12-30 01:22:42.716+00');
INSERT INTO public."IdempotencyKey" VALUES ('i3oo8_B5geCRX9OHPpaTqA', 'paid-by-trpc', '8a498d6a20521e84c13cb5c9c0876c0aeff95e805da625ff840e01608699f934', '{"json":{"ok":true,"data":{"id":"01a2bf64-7e12-754b-b5ea-cfd49bb6b1df","number":2,"status":"pending","paymentError":null,"totalCents":2400,"items":[{"productId":"notebook","name":"Dot-grid notebook","priceCents":1200,"quantity":2}],"customer":{"name":"Zoë Müller","email":"zoe@example.com","address":"1 Loop Lane"},"createdAt":"2026-12-29T01:22:43.858Z","cardsTried":1,"receiptStatus":null}},"meta":{"values":{"data.createdAt":["Date"]},"v":1}}', '2026-12-29 01:22:43.774+00', '2026-12-30 01:22:43.774+00');
INSERT INTO public."IdempotencyKey" VALUES ('i3oo8_B5geCRX9OHPpaTqA', 'declined', 'b2f35db7e66079a997569d6de8fd2bdc2e2fc59fc0a3ffcbb38e60baebac017b', '{"json":{"ok":true,"data":{"id":"01a2bf64-7fc4-7728-bf41-2245b0203690","number":3,"status":"pending","paymentError":null,"totalCents":2400,"items":[{"productId":"notebook","name":"Dot-grid notebook","priceCents":1200,"quantity":2}],"customer":{"name":"Zoë Müller","email":"zoe@example.com","address":"1 Loop Lane"},"createdAt":"2026-12-29T01:22:44.292Z","cardsTried":1,"receiptStatus":null}},"meta":{"values":{"data.createdAt":["Date"]},"v":1}}', '2026-12-29 01:22:44.194+00', '2026-12-30 01:22:44.194+00');
INSERT INTO public."IdempotencyKey" VALUES ('i3oo8_B5geCRX9OHPpaTqA', 'sold-out', 'd8e3590ee4e91223aa7bc77bffef1d249d6b28b4872c5fed8e00368cfa8eb65c', '{"json":{"ok":false,"code":"PRECONDITION_FAILED","message":"Brass hourglass: only 5 left.","details":{"reason":"sold-out","productId":"hourglass","available":5}}}', '2026-12-29 01:22:44.618+00', '2026-12-30 01:22:44.618+00');
INSERT INTO public."IdempotencyKey" VALUES ('i3oo8_B5geCRX9OHPpaTqA', 'declined-at-first', 'b2f35db7e66079a997569d6de8fd2bdc2e2fc59fc0a3ffcbb38e60baebac017b', '{"json":{"ok":true,"data":{"id":"01a2bf64-82e9-7371-8afd-aed7b88ab499","number":4,"status":"pending","paymentError":null,"totalCents":2400,"items":[{"productId":"notebook","name":"Dot-grid notebook","priceCents":1200,"quantity":2}],"customer":{"name":"Zoë Müller","email":"zoe@example.com","address":"1 Loop Lane"},"createdAt":"2026-12-29T01:22:45.097Z","cardsTried":1,"receiptStatus":null}},"meta":{"values":{"data.createdAt":["Date"]},"v":1}}', '2026-12-29 01:22:44.97+00', '2026-12-30 01:22:44.97+00');
INSERT INTO public."IdempotencyKey" VALUES ('i3oo8_B5geCRX9OHPpaTqA', 'second-card', '374880f5178ce9e867102bb9d61f0f9b007a8e478acf1691fdf13cfd2a1c3364', '{"json":{"ok":true,"data":{"id":"01a2bf64-82e9-7371-8afd-aed7b88ab499","number":4,"status":"pending","paymentError":null,"totalCents":2400,"items":[{"productId":"notebook","name":"Dot-grid notebook","priceCents":1200,"quantity":2}],"customer":{"name":"Zoë Müller","email":"zoe@example.com","address":"1 Loop Lane"},"createdAt":"2026-12-29T01:22:45.097Z","cardsTried":2,"receiptStatus":null}},"meta":{"values":{"data.createdAt":["Date"]},"v":1}}', '2026-12-29 01:22:49.421+00', '2026-12-30 01:22:49.421+00');
INSERT INTO public."IdempotencyKey" VALUES ('i3oo8_B5geCRX9OHPpaTqA', 'cancelled', '8a498d6a20521e84c13cb5c9c0876c0aeff95e805da625ff840e01608699f934', '{"json":{"ok":false,"code":"PRECONDITION_FAILED","message":"This request was cancelled, and nothing was done. Use a new key to try again.","details":{"reason":"cancelled"}}}', '2026-12-29 01:22:49.763+00', '2026-12-30 01:22:49.763+00');
INSERT INTO public."IdempotencyKey" VALUES ('i3oo8_B5geCRX9OHPpaTqA', 'receipt-waiting', '8a498d6a20521e84c13cb5c9c0876c0aeff95e805da625ff840e01608699f934', '{"json":{"ok":true,"data":{"id":"01a2bf64-c868-7444-9037-1fb1166ffa7e","number":5,"status":"pending","paymentError":null,"totalCents":2400,"items":[{"productId":"notebook","name":"Dot-grid notebook","priceCents":1200,"quantity":2}],"customer":{"name":"Zoë Müller","email":"zoe@example.com","address":"1 Loop Lane"},"createdAt":"2026-12-29T01:23:02.889Z","cardsTried":1,"receiptStatus":null}},"meta":{"values":{"data.createdAt":["Date"]},"v":1}}', '2026-12-29 01:23:02.836+00', '2026-12-30 01:23:02.836+00');
INSERT INTO public."IdempotencyKey" VALUES ('i3oo8_B5geCRX9OHPpaTqA', 'charge-waiting', '8a498d6a20521e84c13cb5c9c0876c0aeff95e805da625ff840e01608699f934', '{"json":{"ok":true,"data":{"id":"01a2bf65-0ed5-74fc-a3ba-305fb25c9bb4","number":6,"status":"pending","paymentError":null,"totalCents":2400,"items":[{"productId":"notebook","name":"Dot-grid notebook","priceCents":1200,"quantity":2}],"customer":{"name":"Zoë Müller","email":"zoe@example.com","address":"1 Loop Lane"},"createdAt":"2026-12-29T01:23:20.918Z","cardsTried":1,"receiptStatus":null}},"meta":{"values":{"data.createdAt":["Date"]},"v":1}}', '2026-12-29 01:23:20.539+00', '2026-12-30 01:23:20.539+00');
INSERT INTO public."Order" VALUES ('01a2bf64-7a62-71c8-87ee-26b9e4d55f6e', 1, 'i3oo8_B5geCRX9OHPpaTqA', 'paid', NULL, 2400, 'Zoë Müller', 'zoe@example.com', '1 Loop Lane', '2026-12-29 01:22:42.919+00', 1, 'sent');
INSERT INTO public."Order" VALUES ('01a2bf64-7e12-754b-b5ea-cfd49bb6b1df', 2, 'i3oo8_B5geCRX9OHPpaTqA', 'paid', NULL, 2400, 'Zoë Müller', 'zoe@example.com', '1 Loop Lane', '2026-12-29 01:22:43.858+00', 1, 'sent');
INSERT INTO public."Order" VALUES ('01a2bf64-7fc4-7728-bf41-2245b0203690', 3, 'i3oo8_B5geCRX9OHPpaTqA', 'payment_failed', 'Your card was declined.', 2400, 'Zoë Müller', 'zoe@example.com', '1 Loop Lane', '2026-12-29 01:22:44.292+00', 1, NULL);
INSERT INTO public."Order" VALUES ('01a2bf64-82e9-7371-8afd-aed7b88ab499', 4, 'i3oo8_B5geCRX9OHPpaTqA', 'paid', NULL, 2400, 'Zoë Müller', 'zoe@example.com', '1 Loop Lane', '2026-12-29 01:22:45.097+00', 2, 'sent');
INSERT INTO public."Order" VALUES ('01a2bf65-0ed5-74fc-a3ba-305fb25c9bb4', 6, 'i3oo8_B5geCRX9OHPpaTqA', 'pending', NULL, 2400, 'Zoë Müller', 'zoe@example.com', '1 Loop Lane', '2026-12-29 01:23:20.918+00', 1, NULL);
INSERT INTO public."Order" VALUES ('01a2bf64-c868-7444-9037-1fb1166ffa7e', 5, 'i3oo8_B5geCRX9OHPpaTqA', 'paid', NULL, 2400, 'Zoë Müller', 'zoe@example.com', '1 Loop Lane', '2026-12-29 01:23:02.889+00', 1, 'delayed');
INSERT INTO public."OrderItem" VALUES ('01a2bf64-7a62-71c8-87ee-26b9e4d55f6e', 'notebook', 'Dot-grid notebook', 1200, 2);
INSERT INTO public."OrderItem" VALUES ('01a2bf64-7e12-754b-b5ea-cfd49bb6b1df', 'notebook', 'Dot-grid notebook', 1200, 2);
INSERT INTO public."OrderItem" VALUES ('01a2bf64-7fc4-7728-bf41-2245b0203690', 'notebook', 'Dot-grid notebook', 1200, 2);
INSERT INTO public."OrderItem" VALUES ('01a2bf64-82e9-7371-8afd-aed7b88ab499', 'notebook', 'Dot-grid notebook', 1200, 2);
INSERT INTO public."OrderItem" VALUES ('01a2bf64-c868-7444-9037-1fb1166ffa7e', 'notebook', 'Dot-grid notebook', 1200, 2);
INSERT INTO public."OrderItem" VALUES ('01a2bf65-0ed5-74fc-a3ba-305fb25c9bb4', 'notebook', 'Dot-grid notebook', 1200, 2);
INSERT INTO public."Payment" VALUES ('88e32fa2-2adb-45d3-ae19-8f314a795e24', '01a2bf64-7a62-71c8-87ee-26b9e4d55f6e', 'pm_card_visa', 2400, 'succeeded', 'pi_2f2c2d3b3bd55a02c5b7a3c4', '2026-12-29 01:22:42.716+00', NULL);
INSERT INTO public."Payment" VALUES ('de97fefd-f986-4bd7-abeb-421ab4cf44fa', '01a2bf64-7e12-754b-b5ea-cfd49bb6b1df', 'pm_card_visa', 2400, 'succeeded', 'pi_5b33645bd2ffdfac9563eaef', '2026-12-29 01:22:43.774+00', NULL);
INSERT INTO public."Payment" VALUES ('91bc3626-9546-4806-99a3-bdba11a9bc9c', '01a2bf64-7fc4-7728-bf41-2245b0203690', 'pm_card_visa_chargeDeclined', 2400, 'declined', 'pi_e361d0b1830607cec245dc37', '2026-12-29 01:22:44.194+00', NULL);
INSERT INTO public."Payment" VALUES ('a2878791-eec8-4bb8-b8f1-4eaad21cb10e', '01a2bf64-82e9-7371-8afd-aed7b88ab499', 'pm_card_visa_chargeDeclined', 2400, 'declined', 'pi_57d182d85457bfd5c6b55ed4', '2026-12-29 01:22:44.97+00', NULL);
INSERT INTO public."Payment" VALUES ('8c7658e9-c8e0-41e9-bc9b-05f52ecd00bb', '01a2bf64-82e9-7371-8afd-aed7b88ab499', 'pm_card_visa', 2400, 'succeeded', 'pi_883fc88d45e18f956c3197b8', '2026-12-29 01:22:49.421+00', NULL);
INSERT INTO public."Payment" VALUES ('709755bf-7116-4030-8c5d-dc00f2347f9e', '01a2bf64-c868-7444-9037-1fb1166ffa7e', 'pm_card_visa', 2400, 'succeeded', 'pi_9627cfc1825d71898e626266', '2026-12-29 01:23:02.836+00', NULL);
INSERT INTO public."Payment" VALUES ('6aa5e999-9c22-48f6-980a-e1ababb20ee0', '01a2bf65-0ed5-74fc-a3ba-305fb25c9bb4', 'pm_card_visa', 2400, 'pending', NULL, '2026-12-29 01:23:20.539+00', NULL);
INSERT INTO public."Product" VALUES ('notebook', 1, 'Dot-grid notebook', 'Lies flat, 160 pages', 1200, NULL);
INSERT INTO public."Product" VALUES ('mug', 2, 'Camp mug', 'Holds one long think', 1800, NULL);
INSERT INTO public."Product" VALUES ('pencils', 3, 'Cedar pencils', 'Three, ready sharpened', 650, NULL);
INSERT INTO public."Product" VALUES ('stamp', 4, 'Rubber stamp', 'Once is enough', 900, NULL);
INSERT INTO public."Product" VALUES ('plant', 5, 'Desk plant', 'Forgives a missed watering', 2200, NULL);
INSERT INTO public."Product" VALUES ('hourglass', 6, 'Brass hourglass', 'A five-minute timeout', 4800, 5);
INSERT INTO public."Receipt" VALUES ('01a2bf64-7a62-71c8-87ee-26b9e4d55f6e', '<receipt-01a2bf64-7a62-71c8-87ee-26b9e4d55f6e@order-once.invalid>', 'Your receipt for order #1', 'Hello Zoë Müller,

Thank you for order #1. We charged your card $24.00.

2 × Dot-grid notebook: $24.00

Deliver to:
1 Loop Lane

This is a test shop. No money has moved, and nothing will arrive.', '2026-12-29 01:22:43.429+00', 'i3oo8_B5geCRX9OHPpaTqA');
INSERT INTO public."Receipt" VALUES ('01a2bf64-7e12-754b-b5ea-cfd49bb6b1df', '<receipt-01a2bf64-7e12-754b-b5ea-cfd49bb6b1df@order-once.invalid>', 'Your receipt for order #2', 'Hello Zoë Müller,

Thank you for order #2. We charged your card $24.00.

2 × Dot-grid notebook: $24.00

Deliver to:
1 Loop Lane

This is a test shop. No money has moved, and nothing will arrive.', '2026-12-29 01:22:44.523+00', 'i3oo8_B5geCRX9OHPpaTqA');
INSERT INTO public."Receipt" VALUES ('01a2bf64-82e9-7371-8afd-aed7b88ab499', '<receipt-01a2bf64-82e9-7371-8afd-aed7b88ab499@order-once.invalid>', 'Your receipt for order #4', 'Hello Zoë Müller,

Thank you for order #4. We charged your card $24.00.

2 × Dot-grid notebook: $24.00

Deliver to:
1 Loop Lane

This is a test shop. No money has moved, and nothing will arrive.', '2026-12-29 01:22:49.899+00', 'i3oo8_B5geCRX9OHPpaTqA');
INSERT INTO public."Secret" VALUES ('guest-tokens', 'R3V2u15OqMNoKI04VyvYOYCWj7aOitcHxdNTIaR3GO0');
INSERT INTO public._prisma_migrations VALUES ('cdb2bf83-7b74-449a-bc63-7dd39d1c7b79', '8efe2385758f314345403a730e96ea9501354fde10f3b963a8c7e52ba84c83e6', '2026-12-29 01:22:39.871118+00', '20261225000000_init', NULL, NULL, '2026-12-29 01:22:39.871118+00', 1);
INSERT INTO public._prisma_migrations VALUES ('649c5f3a-fbf0-4306-9910-d9d17983d39d', '716426423a673cc5e6c7cc05d62e990934300117cf56959f7305ef0bfbbc026a', '2026-12-29 01:22:39.871118+00', '20261225120000_true_instants', NULL, NULL, '2026-12-29 01:22:39.871118+00', 1);
INSERT INTO public._prisma_migrations VALUES ('0c490144-d109-4011-9222-2a6954797e93', 'a8f362da110403360069b0766f1d29865a33f7c156de2dd73f3a97d18591f0f6', '2026-12-29 01:22:39.871118+00', '20261226000000_payments_finish', NULL, NULL, '2026-12-29 01:22:39.871118+00', 1);
INSERT INTO simulator.charges VALUES ('ch_3080c697eaadf5328882ab2f', 2400, '01a2bf64-7a62-71c8-87ee-26b9e4d55f6e', '2026-12-29 01:22:43.179737+00');
INSERT INTO simulator.charges VALUES ('ch_1d932608dca2545bfd7d9ee5', 2400, '01a2bf64-7e12-754b-b5ea-cfd49bb6b1df', '2026-12-29 01:22:44.159171+00');
INSERT INTO simulator.charges VALUES ('ch_7f54ac6a1d062bfbaf5be69b', 2400, '01a2bf64-82e9-7371-8afd-aed7b88ab499', '2026-12-29 01:22:49.803127+00');
INSERT INTO simulator.charges VALUES ('ch_02742a32592ffc26fbb245b8', 2400, '01a2bf64-c868-7444-9037-1fb1166ffa7e', '2026-12-29 01:23:03.195476+00');
INSERT INTO simulator.requests VALUES ('payment-88e32fa2-2adb-45d3-ae19-8f314a795e24', 'amount=2400&automatic_payment_methods%5Ballow_redirects%5D=never&automatic_payment_methods%5Benabled%5D=true&confirm=true&currency=usd&metadata%5BorderId%5D=01a2bf64-7a62-71c8-87ee-26b9e4d55f6e&metadata%5BpaymentId%5D=88e32fa2-2adb-45d3-ae19-8f314a795e24&payment_method=pm_card_visa', 200, '{"id":"pi_2f2c2d3b3bd55a02c5b7a3c4","object":"payment_intent","amount":2400,"currency":"usd","status":"succeeded","latest_charge":"ch_3080c697eaadf5328882ab2f","last_payment_error":null,"metadata":{"orderId":"01a2bf64-7a62-71c8-87ee-26b9e4d55f6e","paymentId":"88e32fa2-2adb-45d3-ae19-8f314a795e24"},"livemode":false}', '2026-12-29 01:22:43.179737+00', '01a2bf64-7a62-71c8-87ee-26b9e4d55f6e');
INSERT INTO simulator.requests VALUES ('payment-de97fefd-f986-4bd7-abeb-421ab4cf44fa', 'amount=2400&automatic_payment_methods%5Ballow_redirects%5D=never&automatic_payment_methods%5Benabled%5D=true&confirm=true&currency=usd&metadata%5BorderId%5D=01a2bf64-7e12-754b-b5ea-cfd49bb6b1df&metadata%5BpaymentId%5D=de97fefd-f986-4bd7-abeb-421ab4cf44fa&payment_method=pm_card_visa', 200, '{"id":"pi_5b33645bd2ffdfac9563eaef","object":"payment_intent","amount":2400,"currency":"usd","status":"succeeded","latest_charge":"ch_1d932608dca2545bfd7d9ee5","last_payment_error":null,"metadata":{"orderId":"01a2bf64-7e12-754b-b5ea-cfd49bb6b1df","paymentId":"de97fefd-f986-4bd7-abeb-421ab4cf44fa"},"livemode":false}', '2026-12-29 01:22:44.159171+00', '01a2bf64-7e12-754b-b5ea-cfd49bb6b1df');
INSERT INTO simulator.requests VALUES ('payment-91bc3626-9546-4806-99a3-bdba11a9bc9c', 'amount=2400&automatic_payment_methods%5Ballow_redirects%5D=never&automatic_payment_methods%5Benabled%5D=true&confirm=true&currency=usd&metadata%5BorderId%5D=01a2bf64-7fc4-7728-bf41-2245b0203690&metadata%5BpaymentId%5D=91bc3626-9546-4806-99a3-bdba11a9bc9c&payment_method=pm_card_visa_chargeDeclined', 402, '{"error":{"type":"card_error","code":"card_declined","decline_code":"generic_decline","message":"Your card was declined.","payment_intent":{"id":"pi_e361d0b1830607cec245dc37","object":"payment_intent","amount":2400,"currency":"usd","status":"requires_payment_method","latest_charge":null,"last_payment_error":{"type":"card_error","code":"card_declined","decline_code":"generic_decline","message":"Your card was declined."},"metadata":{"orderId":"01a2bf64-7fc4-7728-bf41-2245b0203690","paymentId":"91bc3626-9546-4806-99a3-bdba11a9bc9c"},"livemode":false}}}', '2026-12-29 01:22:44.466709+00', '01a2bf64-7fc4-7728-bf41-2245b0203690');
INSERT INTO simulator.requests VALUES ('payment-a2878791-eec8-4bb8-b8f1-4eaad21cb10e', 'amount=2400&automatic_payment_methods%5Ballow_redirects%5D=never&automatic_payment_methods%5Benabled%5D=true&confirm=true&currency=usd&metadata%5BorderId%5D=01a2bf64-82e9-7371-8afd-aed7b88ab499&metadata%5BpaymentId%5D=a2878791-eec8-4bb8-b8f1-4eaad21cb10e&payment_method=pm_card_visa_chargeDeclined', 402, '{"error":{"type":"card_error","code":"card_declined","decline_code":"generic_decline","message":"Your card was declined.","payment_intent":{"id":"pi_57d182d85457bfd5c6b55ed4","object":"payment_intent","amount":2400,"currency":"usd","status":"requires_payment_method","latest_charge":null,"last_payment_error":{"type":"card_error","code":"card_declined","decline_code":"generic_decline","message":"Your card was declined."},"metadata":{"orderId":"01a2bf64-82e9-7371-8afd-aed7b88ab499","paymentId":"a2878791-eec8-4bb8-b8f1-4eaad21cb10e"},"livemode":false}}}', '2026-12-29 01:22:45.399643+00', '01a2bf64-82e9-7371-8afd-aed7b88ab499');
INSERT INTO simulator.requests VALUES ('payment-8c7658e9-c8e0-41e9-bc9b-05f52ecd00bb', 'amount=2400&automatic_payment_methods%5Ballow_redirects%5D=never&automatic_payment_methods%5Benabled%5D=true&confirm=true&currency=usd&metadata%5BorderId%5D=01a2bf64-82e9-7371-8afd-aed7b88ab499&metadata%5BpaymentId%5D=8c7658e9-c8e0-41e9-bc9b-05f52ecd00bb&payment_method=pm_card_visa', 200, '{"id":"pi_883fc88d45e18f956c3197b8","object":"payment_intent","amount":2400,"currency":"usd","status":"succeeded","latest_charge":"ch_7f54ac6a1d062bfbaf5be69b","last_payment_error":null,"metadata":{"orderId":"01a2bf64-82e9-7371-8afd-aed7b88ab499","paymentId":"8c7658e9-c8e0-41e9-bc9b-05f52ecd00bb"},"livemode":false}', '2026-12-29 01:22:49.803127+00', '01a2bf64-82e9-7371-8afd-aed7b88ab499');
INSERT INTO simulator.requests VALUES ('payment-709755bf-7116-4030-8c5d-dc00f2347f9e', 'amount=2400&automatic_payment_methods%5Ballow_redirects%5D=never&automatic_payment_methods%5Benabled%5D=true&confirm=true&currency=usd&metadata%5BorderId%5D=01a2bf64-c868-7444-9037-1fb1166ffa7e&metadata%5BpaymentId%5D=709755bf-7116-4030-8c5d-dc00f2347f9e&payment_method=pm_card_visa', 200, '{"id":"pi_9627cfc1825d71898e626266","object":"payment_intent","amount":2400,"currency":"usd","status":"succeeded","latest_charge":"ch_02742a32592ffc26fbb245b8","last_payment_error":null,"metadata":{"orderId":"01a2bf64-c868-7444-9037-1fb1166ffa7e","paymentId":"709755bf-7116-4030-8c5d-dc00f2347f9e"},"livemode":false}', '2026-12-29 01:23:03.195476+00', '01a2bf64-c868-7444-9037-1fb1166ffa7e');
SELECT pg_catalog.setval('public."Order_number_seq"', 6, true);
ALTER TABLE ONLY pgboss.archive
    ADD CONSTRAINT archive_pkey PRIMARY KEY (name, id);
ALTER TABLE ONLY pgboss.job
    ADD CONSTRAINT job_pkey PRIMARY KEY (name, id);
ALTER TABLE ONLY pgboss.j267a6c8fceeabee91a9dd84e127c28f42055200b671357c60c4989ee
    ADD CONSTRAINT j267a6c8fceeabee91a9dd84e127c28f42055200b671357c60c4989ee_pkey PRIMARY KEY (name, id);
ALTER TABLE ONLY pgboss.j30f522168b6b4f3ddb4fe5475a3b61dfba43ee59b4c685a24d3c14a9
    ADD CONSTRAINT j30f522168b6b4f3ddb4fe5475a3b61dfba43ee59b4c685a24d3c14a9_pkey PRIMARY KEY (name, id);
ALTER TABLE ONLY pgboss.queue
    ADD CONSTRAINT queue_pkey PRIMARY KEY (name);
ALTER TABLE ONLY pgboss.schedule
    ADD CONSTRAINT schedule_pkey PRIMARY KEY (name);
ALTER TABLE ONLY pgboss.subscription
    ADD CONSTRAINT subscription_pkey PRIMARY KEY (event, name);
ALTER TABLE ONLY pgboss.version
    ADD CONSTRAINT version_pkey PRIMARY KEY (version);
ALTER TABLE ONLY public."DemoOrder"
    ADD CONSTRAINT "DemoOrder_pkey" PRIMARY KEY ("orderId");
ALTER TABLE ONLY public."IdempotencyKey"
    ADD CONSTRAINT "IdempotencyKey_pkey" PRIMARY KEY (scope, key);
ALTER TABLE ONLY public."OrderItem"
    ADD CONSTRAINT "OrderItem_pkey" PRIMARY KEY ("orderId", "productId");
ALTER TABLE ONLY public."Order"
    ADD CONSTRAINT "Order_pkey" PRIMARY KEY (id);
ALTER TABLE ONLY public."Payment"
    ADD CONSTRAINT "Payment_pkey" PRIMARY KEY (id);
ALTER TABLE ONLY public."Product"
    ADD CONSTRAINT "Product_pkey" PRIMARY KEY (id);
ALTER TABLE ONLY public."Receipt"
    ADD CONSTRAINT "Receipt_pkey" PRIMARY KEY ("orderId");
ALTER TABLE ONLY public."Secret"
    ADD CONSTRAINT "Secret_pkey" PRIMARY KEY (name);
ALTER TABLE ONLY public._prisma_migrations
    ADD CONSTRAINT _prisma_migrations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY simulator.charges
    ADD CONSTRAINT charges_order_id_id_key UNIQUE (order_id, id);
ALTER TABLE ONLY simulator.requests
    ADD CONSTRAINT requests_pkey PRIMARY KEY (key);
CREATE INDEX archive_i1 ON pgboss.archive USING btree (archived_on);
CREATE UNIQUE INDEX j267a6c8fceeabee91a9dd84e127c28f42055200b671357c60c4989ee_i1 ON pgboss.j267a6c8fceeabee91a9dd84e127c28f42055200b671357c60c4989ee USING btree (name, COALESCE(singleton_key, ''::text)) WHERE ((state = 'created'::pgboss.job_state) AND (policy = 'short'::text));
CREATE UNIQUE INDEX j267a6c8fceeabee91a9dd84e127c28f42055200b671357c60c4989ee_i2 ON pgboss.j267a6c8fceeabee91a9dd84e127c28f42055200b671357c60c4989ee USING btree (name, COALESCE(singleton_key, ''::text)) WHERE ((state = 'active'::pgboss.job_state) AND (policy = 'singleton'::text));
CREATE UNIQUE INDEX j267a6c8fceeabee91a9dd84e127c28f42055200b671357c60c4989ee_i3 ON pgboss.j267a6c8fceeabee91a9dd84e127c28f42055200b671357c60c4989ee USING btree (name, state, COALESCE(singleton_key, ''::text)) WHERE ((state <= 'active'::pgboss.job_state) AND (policy = 'stately'::text));
CREATE UNIQUE INDEX j267a6c8fceeabee91a9dd84e127c28f42055200b671357c60c4989ee_i4 ON pgboss.j267a6c8fceeabee91a9dd84e127c28f42055200b671357c60c4989ee USING btree (name, singleton_on, COALESCE(singleton_key, ''::text)) WHERE ((state <> 'cancelled'::pgboss.job_state) AND (singleton_on IS NOT NULL));
CREATE INDEX j267a6c8fceeabee91a9dd84e127c28f42055200b671357c60c4989ee_i5 ON pgboss.j267a6c8fceeabee91a9dd84e127c28f42055200b671357c60c4989ee USING btree (name, start_after) INCLUDE (priority, created_on, id) WHERE (state < 'active'::pgboss.job_state);
CREATE UNIQUE INDEX j30f522168b6b4f3ddb4fe5475a3b61dfba43ee59b4c685a24d3c14a9_i1 ON pgboss.j30f522168b6b4f3ddb4fe5475a3b61dfba43ee59b4c685a24d3c14a9 USING btree (name, COALESCE(singleton_key, ''::text)) WHERE ((state = 'created'::pgboss.job_state) AND (policy = 'short'::text));
CREATE UNIQUE INDEX j30f522168b6b4f3ddb4fe5475a3b61dfba43ee59b4c685a24d3c14a9_i2 ON pgboss.j30f522168b6b4f3ddb4fe5475a3b61dfba43ee59b4c685a24d3c14a9 USING btree (name, COALESCE(singleton_key, ''::text)) WHERE ((state = 'active'::pgboss.job_state) AND (policy = 'singleton'::text));
CREATE UNIQUE INDEX j30f522168b6b4f3ddb4fe5475a3b61dfba43ee59b4c685a24d3c14a9_i3 ON pgboss.j30f522168b6b4f3ddb4fe5475a3b61dfba43ee59b4c685a24d3c14a9 USING btree (name, state, COALESCE(singleton_key, ''::text)) WHERE ((state <= 'active'::pgboss.job_state) AND (policy = 'stately'::text));
CREATE UNIQUE INDEX j30f522168b6b4f3ddb4fe5475a3b61dfba43ee59b4c685a24d3c14a9_i4 ON pgboss.j30f522168b6b4f3ddb4fe5475a3b61dfba43ee59b4c685a24d3c14a9 USING btree (name, singleton_on, COALESCE(singleton_key, ''::text)) WHERE ((state <> 'cancelled'::pgboss.job_state) AND (singleton_on IS NOT NULL));
CREATE INDEX j30f522168b6b4f3ddb4fe5475a3b61dfba43ee59b4c685a24d3c14a9_i5 ON pgboss.j30f522168b6b4f3ddb4fe5475a3b61dfba43ee59b4c685a24d3c14a9 USING btree (name, start_after) INCLUDE (priority, created_on, id) WHERE (state < 'active'::pgboss.job_state);
CREATE INDEX "DemoOrder_key_idx" ON public."DemoOrder" USING btree (key);
CREATE INDEX "IdempotencyKey_expiresAt_idx" ON public."IdempotencyKey" USING btree ("expiresAt");
CREATE INDEX "Order_guestId_number_idx" ON public."Order" USING btree ("guestId", number);
CREATE INDEX "Payment_orderId_idx" ON public."Payment" USING btree ("orderId");
CREATE INDEX "Receipt_guestId_sentAt_orderId_idx" ON public."Receipt" USING btree ("guestId", "sentAt", "orderId");
CREATE INDEX requests_order_id_idx ON simulator.requests USING btree (order_id);
ALTER INDEX pgboss.job_pkey ATTACH PARTITION pgboss.j267a6c8fceeabee91a9dd84e127c28f42055200b671357c60c4989ee_pkey;
ALTER INDEX pgboss.job_pkey ATTACH PARTITION pgboss.j30f522168b6b4f3ddb4fe5475a3b61dfba43ee59b4c685a24d3c14a9_pkey;
CREATE TRIGGER complete_receipt BEFORE INSERT ON public."Receipt" FOR EACH ROW WHEN ((new."guestId" IS NULL)) EXECUTE FUNCTION public.complete_receipt();
ALTER TABLE ONLY pgboss.j267a6c8fceeabee91a9dd84e127c28f42055200b671357c60c4989ee
    ADD CONSTRAINT dlq_fkey FOREIGN KEY (dead_letter) REFERENCES pgboss.queue(name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY pgboss.j30f522168b6b4f3ddb4fe5475a3b61dfba43ee59b4c685a24d3c14a9
    ADD CONSTRAINT dlq_fkey FOREIGN KEY (dead_letter) REFERENCES pgboss.queue(name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY pgboss.j267a6c8fceeabee91a9dd84e127c28f42055200b671357c60c4989ee
    ADD CONSTRAINT q_fkey FOREIGN KEY (name) REFERENCES pgboss.queue(name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY pgboss.j30f522168b6b4f3ddb4fe5475a3b61dfba43ee59b4c685a24d3c14a9
    ADD CONSTRAINT q_fkey FOREIGN KEY (name) REFERENCES pgboss.queue(name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY pgboss.queue
    ADD CONSTRAINT queue_dead_letter_fkey FOREIGN KEY (dead_letter) REFERENCES pgboss.queue(name);
ALTER TABLE ONLY pgboss.schedule
    ADD CONSTRAINT schedule_name_fkey FOREIGN KEY (name) REFERENCES pgboss.queue(name) ON DELETE CASCADE;
ALTER TABLE ONLY pgboss.subscription
    ADD CONSTRAINT subscription_name_fkey FOREIGN KEY (name) REFERENCES pgboss.queue(name) ON DELETE CASCADE;
ALTER TABLE ONLY public."OrderItem"
    ADD CONSTRAINT "OrderItem_orderId_fkey" FOREIGN KEY ("orderId") REFERENCES public."Order"(id) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY public."OrderItem"
    ADD CONSTRAINT "OrderItem_productId_fkey" FOREIGN KEY ("productId") REFERENCES public."Product"(id) ON UPDATE CASCADE ON DELETE RESTRICT;
ALTER TABLE ONLY public."Payment"
    ADD CONSTRAINT "Payment_orderId_fkey" FOREIGN KEY ("orderId") REFERENCES public."Order"(id) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY public."Receipt"
    ADD CONSTRAINT "Receipt_orderId_fkey" FOREIGN KEY ("orderId") REFERENCES public."Order"(id) ON UPDATE CASCADE ON DELETE CASCADE;
