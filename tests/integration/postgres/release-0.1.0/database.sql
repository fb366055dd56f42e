-- Made by running release 0.1.0, then `pg_dump --inserts --no-owner`, less its comments and session settings.
CREATE SCHEMA lab;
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
CREATE TABLE lab.charge_lanes (
    guest_id text NOT NULL,
    number integer NOT NULL,
    lane json NOT NULL
);
CREATE TABLE lab.guests (
    id text NOT NULL,
    scenario text NOT NULL,
    variant text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE lab.placeholders (
    key text NOT NULL,
    answer json,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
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
CREATE TABLE pgboss.j9ef8a87ca488aa0ec232feec37bbd0caf992f0d2067c094634cdced3 (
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
    CONSTRAINT cjc CHECK ((name = 'lab-receipt'::text))
);
CREATE TABLE pgboss.jc82bd137434cdcb03783898a4a328f5df116ade7e92a1bf38ef7781b (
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
    CONSTRAINT cjc CHECK ((name = 'lab-charge'::text))
);
CREATE TABLE pgboss.je8fdfcdb6be84e1bc6188992c6e898490f8a9537e1ec9ef24b3e06d5 (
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
    CONSTRAINT cjc CHECK ((name = 'lab-lossy-charge'::text))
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
    "createdAt" timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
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
    "createdAt" timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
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
    "sentAt" timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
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
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE ONLY pgboss.job ATTACH PARTITION pgboss.j267a6c8fceeabee91a9dd84e127c28f42055200b671357c60c4989ee FOR VALUES IN ('receipt');
ALTER TABLE ONLY pgboss.job ATTACH PARTITION pgboss.j30f522168b6b4f3ddb4fe5475a3b61dfba43ee59b4c685a24d3c14a9 FOR VALUES IN ('charge');
ALTER TABLE ONLY pgboss.job ATTACH PARTITION pgboss.j9ef8a87ca488aa0ec232feec37bbd0caf992f0d2067c094634cdced3 FOR VALUES IN ('lab-receipt');
ALTER TABLE ONLY pgboss.job ATTACH PARTITION pgboss.jc82bd137434cdcb03783898a4a328f5df116ade7e92a1bf38ef7781b FOR VALUES IN ('lab-charge');
ALTER TABLE ONLY pgboss.job ATTACH PARTITION pgboss.je8fdfcdb6be84e1bc6188992c6e898490f8a9537e1ec9ef24b3e06d5 FOR VALUES IN ('lab-lossy-charge');
ALTER TABLE ONLY public."Order" ALTER COLUMN number SET DEFAULT nextval('public."Order_number_seq"'::regclass);
INSERT INTO lab.charge_lanes VALUES ('LU24s8u8NcL8BSX-h5D1Vg', 0, '{"label":"Charge","request":"POST /v1/payment_intents\nIdempotency-Key: payment-01a2b1c4-eadd-715d-bca2-232b47f605aa\n\namount=1200&currency=usd&payment_method=pm_card_visa&confirm=true&automatic_payment_methods[enabled]=true&automatic_payment_methods[allow_redirects]=never&metadata[orderId]=01a2b1c4-eab6-765b-ad94-ac60a75a01eb&metadata[paymentId]=01a2b1c4-eadd-715d-bca2-232b47f605aa","answer":null,"steps":[{"kind":"sent","at":1798278802433.165},{"kind":"executed","at":1798278802514.9504},{"kind":"lost","at":1798278802514.9534}]}');
INSERT INTO lab.charge_lanes VALUES ('LU24s8u8NcL8BSX-h5D1Vg', 1, '{"label":"Charge again","request":"POST /v1/payment_intents\nIdempotency-Key: payment-01a2b1c4-eadd-715d-bca2-232b47f605aa\n\namount=1200&currency=usd&payment_method=pm_card_visa&confirm=true&automatic_payment_methods[enabled]=true&automatic_payment_methods[allow_redirects]=never&metadata[orderId]=01a2b1c4-eab6-765b-ad94-ac60a75a01eb&metadata[paymentId]=01a2b1c4-eadd-715d-bca2-232b47f605aa","answer":"200 OK\nIdempotent-Replayed: true\n\n{\"id\":\"pi_7f3244e6b4ab09982b5cfa3c\",\"object\":\"payment_intent\",\"amount\":1200,\"currency\":\"usd\",\"status\":\"succeeded\",\"latest_charge\":\"ch_0f5214288bc268ff51672e82\",\"livemode\":false}","steps":[{"kind":"sent","at":1798278803685.7402},{"kind":"replayed","at":1798278803712.8926}]}');
INSERT INTO lab.guests VALUES ('LU24s8u8NcL8BSX-h5D1Vg', 'lost-charge', 'protected', '2026-12-26 09:53:21.92588+00');
INSERT INTO lab.guests VALUES ('Fwh3UwqOcEt6O1Vx1p79sA', 'lost-charge', 'protected', '2026-12-26 09:53:21.92588+00');
INSERT INTO pgboss.j267a6c8fceeabee91a9dd84e127c28f42055200b671357c60c4989ee VALUES ('ce27c3a4-19d0-4a58-86d2-7a080e57d70f', 'receipt', 0, '{"id": "01a2b1c5-1681-7138-a507-0bc0371ab9ac", "tries": 4}', 'created', 1000000, 0, 1, false, '2026-12-26 09:53:46.86473+00', NULL, NULL, NULL, '00:00:20', '2026-12-26 09:53:42.86473+00', NULL, '2036-12-23 09:53:46.86473+00', NULL, NULL, 'standard');
INSERT INTO pgboss.j30f522168b6b4f3ddb4fe5475a3b61dfba43ee59b4c685a24d3c14a9 VALUES ('702b1b0a-d9ab-4bab-be23-394d79b438fe', 'charge', 0, '{"id": "01a2b1c5-44ac-7657-bbb4-8fda782ad2b7", "tries": 2}', 'created', 1000000, 0, 1, false, '2026-12-26 09:53:46.34083+00', NULL, NULL, NULL, '00:00:20', '2026-12-26 09:53:45.34083+00', NULL, '2036-12-23 09:53:46.34083+00', NULL, NULL, 'standard');
INSERT INTO pgboss.queue VALUES ('charge', 'standard', NULL, NULL, NULL, NULL, NULL, NULL, 'j30f522168b6b4f3ddb4fe5475a3b61dfba43ee59b4c685a24d3c14a9', '2026-12-26 09:53:14.162256+00', '2026-12-26 09:53:14.162256+00');
INSERT INTO pgboss.queue VALUES ('receipt', 'standard', NULL, NULL, NULL, NULL, NULL, NULL, 'j267a6c8fceeabee91a9dd84e127c28f42055200b671357c60c4989ee', '2026-12-26 09:53:14.214675+00', '2026-12-26 09:53:14.214675+00');
INSERT INTO pgboss.queue VALUES ('lab-charge', 'standard', NULL, NULL, NULL, NULL, NULL, NULL, 'jc82bd137434cdcb03783898a4a328f5df116ade7e92a1bf38ef7781b', '2026-12-26 09:53:15.241124+00', '2026-12-26 09:53:15.241124+00');
INSERT INTO pgboss.queue VALUES ('lab-receipt', 'standard', NULL, NULL, NULL, NULL, NULL, NULL, 'j9ef8a87ca488aa0ec232feec37bbd0caf992f0d2067c094634cdced3', '2026-12-26 09:53:15.27103+00', '2026-12-26 09:53:15.27103+00');
INSERT INTO pgboss.queue VALUES ('lab-lossy-charge', 'standard', NULL, NULL, NULL, NULL, NULL, NULL, 'je8fdfcdb6be84e1bc6188992c6e898490f8a9537e1ec9ef24b3e06d5', '2026-12-26 09:53:15.339026+00', '2026-12-26 09:53:15.339026+00');
INSERT INTO pgboss.version VALUES (24, '2026-12-26 09:53:45.578747+00', NULL, NULL);
INSERT INTO public."IdempotencyKey" VALUES ('A-pwZqWCp-U1bOv3Z3ZApA', 'paid', '8a498d6a20521e84c13cb5c9c0876c0aeff95e805da625ff840e01608699f934', '{"json":{"ok":true,"data":{"id":"01a2b1c4-de8a-7477-aff4-8bcace2a70fa","number":1,"status":"pending","paymentError":null,"totalCents":2400,"items":[{"productId":"notebook","name":"Dot-grid notebook","priceCents":1200,"quantity":2}],"customer":{"name":"Zoë Müller","email":"zoe@example.com","address":"1 Loop Lane"},"createdAt":"2026-12-26T09:53:19.007Z"}},"meta":{"values":{"data.createdAt":["Date"]},"v":1}}', '2026-12-26 09:53:18.813+00', '2026-12-27 09:53:18.813+00');
INSERT INTO public."IdempotencyKey" VALUES ('A-pwZqWCp-U1bOv3Z3ZApA', 'paid-by-trpc', '8a498d6a20521e84c13cb5c9c0876c0aeff95e805da625ff840e01608699f934', '{"json":{"ok":true,"data":{"id":"01a2b1c4-e469-7379-bf81-6518fcf0ed55","number":2,"status":"pending","paymentError":null,"totalCents":2400,"items":[{"productId":"notebook","name":"Dot-grid notebook","priceCents":1200,"quantity":2}],"customer":{"name":"Zoë Müller","email":"zoe@example.com","address":"1 Loop Lane"},"createdAt":"2026-12-26T09:53:20.489Z"}},"meta":{"values":{"data.createdAt":["Date"]},"v":1}}', '2026-12-26 09:53:20.421+00', '2026-12-27 09:53:20.421+00');
INSERT INTO public."IdempotencyKey" VALUES ('A-pwZqWCp-U1bOv3Z3ZApA', 'declined', 'b2f35db7e66079a997569d6de8fd2bdc2e2fc59fc0a3ffcbb38e60baebac017b', '{"json":{"ok":true,"data":{"id":"01a2b1c4-e631-71c3-aef1-f0e9f6086c5f","number":3,"status":"pending","paymentError":null,"totalCents":2400,"items":[{"productId":"notebook","name":"Dot-grid notebook","priceCents":1200,"quantity":2}],"customer":{"name":"Zoë Müller","email":"zoe@example.com","address":"1 Loop Lane"},"createdAt":"2026-12-26T09:53:20.946Z"}},"meta":{"values":{"data.createdAt":["Date"]},"v":1}}', '2026-12-26 09:53:20.911+00', '2026-12-27 09:53:20.911+00');
INSERT INTO public."IdempotencyKey" VALUES ('A-pwZqWCp-U1bOv3Z3ZApA', 'sold-out', 'd8e3590ee4e91223aa7bc77bffef1d249d6b28b4872c5fed8e00368cfa8eb65c', '{"json":{"ok":false,"code":"PRECONDITION_FAILED","message":"Brass hourglass: only 5 left.","details":{"reason":"sold-out","productId":"hourglass","available":5}}}', '2026-12-26 09:53:21.745+00', '2026-12-27 09:53:21.745+00');
INSERT INTO public."IdempotencyKey" VALUES ('LU24s8u8NcL8BSX-h5D1Vg', 'f16b8201-3d87-4802-afb7-e46d70bcf2e7', 'e63b293810c8876a08102834c0a54beaead87f4fad127e7afbd1894e880f52e3', '{"json":{"ok":true,"data":{"id":"01a2b1c4-eab6-765b-ad94-ac60a75a01eb","number":4,"status":"pending","paymentError":null,"totalCents":1200,"items":[{"productId":"notebook","name":"Dot-grid notebook","priceCents":1200,"quantity":1}],"customer":{"name":"One guest","email":"one@example.com","address":"1 Retry Road"},"createdAt":"2026-12-26T09:53:22.102Z"}},"meta":{"values":{"data.createdAt":["Date"]},"v":1}}', '2026-12-26 09:53:22.066+00', '2026-12-27 09:53:22.066+00');
INSERT INTO public."IdempotencyKey" VALUES ('A-pwZqWCp-U1bOv3Z3ZApA', 'receipt-waiting', '8a498d6a20521e84c13cb5c9c0876c0aeff95e805da625ff840e01608699f934', '{"json":{"ok":true,"data":{"id":"01a2b1c5-1681-7138-a507-0bc0371ab9ac","number":5,"status":"pending","paymentError":null,"totalCents":2400,"items":[{"productId":"notebook","name":"Dot-grid notebook","priceCents":1200,"quantity":2}],"customer":{"name":"Zoë Müller","email":"zoe@example.com","address":"1 Loop Lane"},"createdAt":"2026-12-26T09:53:33.314Z"}},"meta":{"values":{"data.createdAt":["Date"]},"v":1}}', '2026-12-26 09:53:33.147+00', '2026-12-27 09:53:33.147+00');
INSERT INTO public."IdempotencyKey" VALUES ('A-pwZqWCp-U1bOv3Z3ZApA', 'needs-review', '562d0c7d8747fd8c83e0f271843095f6fa5e0d3ed89bfeac16308806149a34a6', '{"json":{"ok":true,"data":{"id":"01a2b1c5-3899-7719-b190-77f336673043","number":6,"status":"pending","paymentError":null,"totalCents":4800,"items":[{"productId":"hourglass","name":"Brass hourglass","priceCents":4800,"quantity":1}],"customer":{"name":"Zoë Müller","email":"zoe@example.com","address":"1 Loop Lane"},"createdAt":"2026-12-26T09:53:42.050Z"}},"meta":{"values":{"data.createdAt":["Date"]},"v":1}}', '2026-12-26 09:53:41.782+00', '2026-12-27 09:53:41.782+00');
INSERT INTO public."IdempotencyKey" VALUES ('A-pwZqWCp-U1bOv3Z3ZApA', 'charge-waiting', '8a498d6a20521e84c13cb5c9c0876c0aeff95e805da625ff840e01608699f934', '{"json":{"ok":true,"data":{"id":"01a2b1c5-4488-715e-975a-1ace83497024","number":7,"status":"pending","paymentError":null,"totalCents":2400,"items":[{"productId":"notebook","name":"Dot-grid notebook","priceCents":1200,"quantity":2}],"customer":{"name":"Zoë Müller","email":"zoe@example.com","address":"1 Loop Lane"},"createdAt":"2026-12-26T09:53:45.096Z"}},"meta":{"values":{"data.createdAt":["Date"]},"v":1}}', '2026-12-26 09:53:45.058+00', '2026-12-27 09:53:45.058+00');
INSERT INTO public."Order" VALUES ('01a2b1c4-de8a-7477-aff4-8bcace2a70fa', 1, 'A-pwZqWCp-U1bOv3Z3ZApA', 'paid', NULL, 2400, 'Zoë Müller', 'zoe@example.com', '1 Loop Lane', '2026-12-26 09:53:19.007+00');
INSERT INTO public."Order" VALUES ('01a2b1c4-e469-7379-bf81-6518fcf0ed55', 2, 'A-pwZqWCp-U1bOv3Z3ZApA', 'paid', NULL, 2400, 'Zoë Müller', 'zoe@example.com', '1 Loop Lane', '2026-12-26 09:53:20.489+00');
INSERT INTO public."Order" VALUES ('01a2b1c4-e631-71c3-aef1-f0e9f6086c5f', 3, 'A-pwZqWCp-U1bOv3Z3ZApA', 'payment_failed', 'Your card was declined.', 2400, 'Zoë Müller', 'zoe@example.com', '1 Loop Lane', '2026-12-26 09:53:20.946+00');
INSERT INTO public."Order" VALUES ('01a2b1c4-eab6-765b-ad94-ac60a75a01eb', 4, 'LU24s8u8NcL8BSX-h5D1Vg', 'paid', NULL, 1200, 'One guest', 'one@example.com', '1 Retry Road', '2026-12-26 09:53:22.102+00');
INSERT INTO public."Order" VALUES ('01a2b1c5-1681-7138-a507-0bc0371ab9ac', 5, 'A-pwZqWCp-U1bOv3Z3ZApA', 'paid', NULL, 2400, 'Zoë Müller', 'zoe@example.com', '1 Loop Lane', '2026-12-26 09:53:33.314+00');
INSERT INTO public."Order" VALUES ('01a2b1c5-3899-7719-b190-77f336673043', 6, 'A-pwZqWCp-U1bOv3Z3ZApA', 'needs_review', NULL, 4800, 'Zoë Müller', 'zoe@example.com', '1 Loop Lane', '2026-12-26 09:53:42.05+00');
INSERT INTO public."Order" VALUES ('01a2b1c5-4488-715e-975a-1ace83497024', 7, 'A-pwZqWCp-U1bOv3Z3ZApA', 'pending', NULL, 2400, 'Zoë Müller', 'zoe@example.com', '1 Loop Lane', '2026-12-26 09:53:45.096+00');
INSERT INTO public."OrderItem" VALUES ('01a2b1c4-de8a-7477-aff4-8bcace2a70fa', 'notebook', 'Dot-grid notebook', 1200, 2);
INSERT INTO public."OrderItem" VALUES ('01a2b1c4-e469-7379-bf81-6518fcf0ed55', 'notebook', 'Dot-grid notebook', 1200, 2);
INSERT INTO public."OrderItem" VALUES ('01a2b1c4-e631-71c3-aef1-f0e9f6086c5f', 'notebook', 'Dot-grid notebook', 1200, 2);
INSERT INTO public."OrderItem" VALUES ('01a2b1c4-eab6-765b-ad94-ac60a75a01eb', 'notebook', 'Dot-grid notebook', 1200, 1);
INSERT INTO public."OrderItem" VALUES ('01a2b1c5-1681-7138-a507-0bc0371ab9ac', 'notebook', 'Dot-grid notebook', 1200, 2);
INSERT INTO public."OrderItem" VALUES ('01a2b1c5-3899-7719-b190-77f336673043', 'hourglass', 'Brass hourglass', 4800, 1);
INSERT INTO public."OrderItem" VALUES ('01a2b1c5-4488-715e-975a-1ace83497024', 'notebook', 'Dot-grid notebook', 1200, 2);
INSERT INTO public."Payment" VALUES ('01a2b1c4-deeb-74da-add2-4445052d55ec', '01a2b1c4-de8a-7477-aff4-8bcace2a70fa', 'pm_card_visa', 2400, 'succeeded', 'pi_1911a0b3f308b2443c7c487c', '2026-12-26 09:53:19.084+00');
INSERT INTO public."Payment" VALUES ('01a2b1c4-e476-745c-8ce5-818ba3ceb401', '01a2b1c4-e469-7379-bf81-6518fcf0ed55', 'pm_card_visa', 2400, 'succeeded', 'pi_6c5e66bd361ed19ff8532176', '2026-12-26 09:53:20.503+00');
INSERT INTO public."Payment" VALUES ('01a2b1c4-e654-734e-b818-f103d915613b', '01a2b1c4-e631-71c3-aef1-f0e9f6086c5f', 'pm_card_visa_chargeDeclined', 2400, 'declined', 'pi_78d034f7a8a84334a0bc136f', '2026-12-26 09:53:20.981+00');
INSERT INTO public."Payment" VALUES ('01a2b1c4-eadd-715d-bca2-232b47f605aa', '01a2b1c4-eab6-765b-ad94-ac60a75a01eb', 'pm_card_visa', 1200, 'succeeded', 'pi_7f3244e6b4ab09982b5cfa3c', '2026-12-26 09:53:22.141+00');
INSERT INTO public."Payment" VALUES ('01a2b1c5-16b8-73ec-b5c9-f7bdf2f0b827', '01a2b1c5-1681-7138-a507-0bc0371ab9ac', 'pm_card_visa', 2400, 'succeeded', 'pi_ce5525c638f428adcde30efa', '2026-12-26 09:53:33.368+00');
INSERT INTO public."Payment" VALUES ('01a2b1c5-38dc-777c-8ead-805a1208cd90', '01a2b1c5-3899-7719-b190-77f336673043', 'pm_card_visa', 4800, 'unknown', NULL, '2026-12-26 09:53:42.108+00');
INSERT INTO public."Payment" VALUES ('01a2b1c5-44ac-7657-bbb4-8fda782ad2b7', '01a2b1c5-4488-715e-975a-1ace83497024', 'pm_card_visa', 2400, 'pending', NULL, '2026-12-26 09:53:45.132+00');
INSERT INTO public."Product" VALUES ('notebook', 1, 'Dot-grid notebook', 'Lies flat, 160 pages', 1200, NULL);
INSERT INTO public."Product" VALUES ('mug', 2, 'Camp mug', 'Holds one long think', 1800, NULL);
INSERT INTO public."Product" VALUES ('pencils', 3, 'Cedar pencils', 'Three, ready sharpened', 650, NULL);
INSERT INTO public."Product" VALUES ('stamp', 4, 'Rubber stamp', 'Once is enough', 900, NULL);
INSERT INTO public."Product" VALUES ('plant', 5, 'Desk plant', 'Forgives a missed watering', 2200, NULL);
INSERT INTO public."Product" VALUES ('hourglass', 6, 'Brass hourglass', 'A five-minute timeout', 4800, 4);
INSERT INTO public."Receipt" VALUES ('01a2b1c4-de8a-7477-aff4-8bcace2a70fa', '<receipt-01a2b1c4-de8a-7477-aff4-8bcace2a70fa@order-once.invalid>', 'Your receipt for order #1', 'Hello Zoë Müller,

Thank you for order #1. We charged your card $24.00.

2 × Dot-grid notebook: $24.00

Deliver to:
1 Loop Lane

This is a test shop. No money has moved, and nothing will arrive.', '2026-12-26 09:53:20.329+00');
INSERT INTO public."Receipt" VALUES ('01a2b1c4-e469-7379-bf81-6518fcf0ed55', '<receipt-01a2b1c4-e469-7379-bf81-6518fcf0ed55@order-once.invalid>', 'Your receipt for order #2', 'Hello Zoë Müller,

Thank you for order #2. We charged your card $24.00.

2 × Dot-grid notebook: $24.00

Deliver to:
1 Loop Lane

This is a test shop. No money has moved, and nothing will arrive.', '2026-12-26 09:53:20.965+00');
INSERT INTO public."Receipt" VALUES ('01a2b1c4-eab6-765b-ad94-ac60a75a01eb', '<receipt-01a2b1c4-eab6-765b-ad94-ac60a75a01eb@order-once.invalid>', 'Your receipt for order #4', 'Hello One guest,

Thank you for order #4. We charged your card $12.00.

1 × Dot-grid notebook: $12.00

Deliver to:
1 Retry Road

This is a test shop. No money has moved, and nothing will arrive.', '2026-12-26 09:53:23.889+00');
INSERT INTO public."Secret" VALUES ('guest-tokens', 'Cg_drPB7sgpYLv5PdsapthMWJYwYhfpc586R3D8ODOM');
INSERT INTO public._prisma_migrations VALUES ('f07611da-f8fc-4816-9a17-23767bddc1b8', '8efe2385758f314345403a730e96ea9501354fde10f3b963a8c7e52ba84c83e6', '2026-12-26 09:53:13.88707+00', '20261225000000_init', NULL, NULL, '2026-12-26 09:53:13.88707+00', 1);
INSERT INTO simulator.charges VALUES ('ch_3d4cb732f5479a76b1307239', 2400, '01a2b1c4-de8a-7477-aff4-8bcace2a70fa', '2026-12-26 09:53:19.621883+00');
INSERT INTO simulator.charges VALUES ('ch_b492d095997dc1bc73b0b454', 2400, '01a2b1c4-e469-7379-bf81-6518fcf0ed55', '2026-12-26 09:53:20.690242+00');
INSERT INTO simulator.charges VALUES ('ch_0f5214288bc268ff51672e82', 1200, '01a2b1c4-eab6-765b-ad94-ac60a75a01eb', '2026-12-26 09:53:22.492467+00');
INSERT INTO simulator.charges VALUES ('ch_fff6aa2ff971d398eeee4638', 2400, '01a2b1c5-1681-7138-a507-0bc0371ab9ac', '2026-12-26 09:53:33.856427+00');
INSERT INTO simulator.requests VALUES ('payment-01a2b1c4-deeb-74da-add2-4445052d55ec', 'amount=2400&automatic_payment_methods%5Ballow_redirects%5D=never&automatic_payment_methods%5Benabled%5D=true&confirm=true&currency=usd&metadata%5BorderId%5D=01a2b1c4-de8a-7477-aff4-8bcace2a70fa&metadata%5BpaymentId%5D=01a2b1c4-deeb-74da-add2-4445052d55ec&payment_method=pm_card_visa', 200, '{"id":"pi_1911a0b3f308b2443c7c487c","object":"payment_intent","amount":2400,"currency":"usd","status":"succeeded","latest_charge":"ch_3d4cb732f5479a76b1307239","livemode":false}', '2026-12-26 09:53:19.621883+00');
INSERT INTO simulator.requests VALUES ('payment-01a2b1c4-e476-745c-8ce5-818ba3ceb401', 'amount=2400&automatic_payment_methods%5Ballow_redirects%5D=never&automatic_payment_methods%5Benabled%5D=true&confirm=true&currency=usd&metadata%5BorderId%5D=01a2b1c4-e469-7379-bf81-6518fcf0ed55&metadata%5BpaymentId%5D=01a2b1c4-e476-745c-8ce5-818ba3ceb401&payment_method=pm_card_visa', 200, '{"id":"pi_6c5e66bd361ed19ff8532176","object":"payment_intent","amount":2400,"currency":"usd","status":"succeeded","latest_charge":"ch_b492d095997dc1bc73b0b454","livemode":false}', '2026-12-26 09:53:20.690242+00');
INSERT INTO simulator.requests VALUES ('payment-01a2b1c4-e654-734e-b818-f103d915613b', 'amount=2400&automatic_payment_methods%5Ballow_redirects%5D=never&automatic_payment_methods%5Benabled%5D=true&confirm=true&currency=usd&metadata%5BorderId%5D=01a2b1c4-e631-71c3-aef1-f0e9f6086c5f&metadata%5BpaymentId%5D=01a2b1c4-e654-734e-b818-f103d915613b&payment_method=pm_card_visa_chargeDeclined', 402, '{"error":{"type":"card_error","code":"card_declined","decline_code":"generic_decline","message":"Your card was declined.","payment_intent":{"id":"pi_78d034f7a8a84334a0bc136f","object":"payment_intent","amount":2400,"currency":"usd","status":"requires_payment_method","latest_charge":null,"livemode":false}}}', '2026-12-26 09:53:21.153217+00');
INSERT INTO simulator.requests VALUES ('payment-01a2b1c4-eadd-715d-bca2-232b47f605aa', 'amount=1200&automatic_payment_methods%5Ballow_redirects%5D=never&automatic_payment_methods%5Benabled%5D=true&confirm=true&currency=usd&metadata%5BorderId%5D=01a2b1c4-eab6-765b-ad94-ac60a75a01eb&metadata%5BpaymentId%5D=01a2b1c4-eadd-715d-bca2-232b47f605aa&payment_method=pm_card_visa', 200, '{"id":"pi_7f3244e6b4ab09982b5cfa3c","object":"payment_intent","amount":1200,"currency":"usd","status":"succeeded","latest_charge":"ch_0f5214288bc268ff51672e82","livemode":false}', '2026-12-26 09:53:22.492467+00');
INSERT INTO simulator.requests VALUES ('payment-01a2b1c5-16b8-73ec-b5c9-f7bdf2f0b827', 'amount=2400&automatic_payment_methods%5Ballow_redirects%5D=never&automatic_payment_methods%5Benabled%5D=true&confirm=true&currency=usd&metadata%5BorderId%5D=01a2b1c5-1681-7138-a507-0bc0371ab9ac&metadata%5BpaymentId%5D=01a2b1c5-16b8-73ec-b5c9-f7bdf2f0b827&payment_method=pm_card_visa', 200, '{"id":"pi_ce5525c638f428adcde30efa","object":"payment_intent","amount":2400,"currency":"usd","status":"succeeded","latest_charge":"ch_fff6aa2ff971d398eeee4638","livemode":false}', '2026-12-26 09:53:33.856427+00');
SELECT pg_catalog.setval('public."Order_number_seq"', 7, true);
ALTER TABLE ONLY lab.charge_lanes
    ADD CONSTRAINT charge_lanes_pkey PRIMARY KEY (guest_id, number);
ALTER TABLE ONLY lab.guests
    ADD CONSTRAINT guests_pkey PRIMARY KEY (id);
ALTER TABLE ONLY lab.placeholders
    ADD CONSTRAINT placeholders_pkey PRIMARY KEY (key);
ALTER TABLE ONLY pgboss.archive
    ADD CONSTRAINT archive_pkey PRIMARY KEY (name, id);
ALTER TABLE ONLY pgboss.job
    ADD CONSTRAINT job_pkey PRIMARY KEY (name, id);
ALTER TABLE ONLY pgboss.j267a6c8fceeabee91a9dd84e127c28f42055200b671357c60c4989ee
    ADD CONSTRAINT j267a6c8fceeabee91a9dd84e127c28f42055200b671357c60c4989ee_pkey PRIMARY KEY (name, id);
ALTER TABLE ONLY pgboss.j30f522168b6b4f3ddb4fe5475a3b61dfba43ee59b4c685a24d3c14a9
    ADD CONSTRAINT j30f522168b6b4f3ddb4fe5475a3b61dfba43ee59b4c685a24d3c14a9_pkey PRIMARY KEY (name, id);
ALTER TABLE ONLY pgboss.j9ef8a87ca488aa0ec232feec37bbd0caf992f0d2067c094634cdced3
    ADD CONSTRAINT j9ef8a87ca488aa0ec232feec37bbd0caf992f0d2067c094634cdced3_pkey PRIMARY KEY (name, id);
ALTER TABLE ONLY pgboss.jc82bd137434cdcb03783898a4a328f5df116ade7e92a1bf38ef7781b
    ADD CONSTRAINT jc82bd137434cdcb03783898a4a328f5df116ade7e92a1bf38ef7781b_pkey PRIMARY KEY (name, id);
ALTER TABLE ONLY pgboss.je8fdfcdb6be84e1bc6188992c6e898490f8a9537e1ec9ef24b3e06d5
    ADD CONSTRAINT je8fdfcdb6be84e1bc6188992c6e898490f8a9537e1ec9ef24b3e06d5_pkey PRIMARY KEY (name, id);
ALTER TABLE ONLY pgboss.queue
    ADD CONSTRAINT queue_pkey PRIMARY KEY (name);
ALTER TABLE ONLY pgboss.schedule
    ADD CONSTRAINT schedule_pkey PRIMARY KEY (name);
ALTER TABLE ONLY pgboss.subscription
    ADD CONSTRAINT subscription_pkey PRIMARY KEY (event, name);
ALTER TABLE ONLY pgboss.version
    ADD CONSTRAINT version_pkey PRIMARY KEY (version);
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
CREATE UNIQUE INDEX j9ef8a87ca488aa0ec232feec37bbd0caf992f0d2067c094634cdced3_i1 ON pgboss.j9ef8a87ca488aa0ec232feec37bbd0caf992f0d2067c094634cdced3 USING btree (name, COALESCE(singleton_key, ''::text)) WHERE ((state = 'created'::pgboss.job_state) AND (policy = 'short'::text));
CREATE UNIQUE INDEX j9ef8a87ca488aa0ec232feec37bbd0caf992f0d2067c094634cdced3_i2 ON pgboss.j9ef8a87ca488aa0ec232feec37bbd0caf992f0d2067c094634cdced3 USING btree (name, COALESCE(singleton_key, ''::text)) WHERE ((state = 'active'::pgboss.job_state) AND (policy = 'singleton'::text));
CREATE UNIQUE INDEX j9ef8a87ca488aa0ec232feec37bbd0caf992f0d2067c094634cdced3_i3 ON pgboss.j9ef8a87ca488aa0ec232feec37bbd0caf992f0d2067c094634cdced3 USING btree (name, state, COALESCE(singleton_key, ''::text)) WHERE ((state <= 'active'::pgboss.job_state) AND (policy = 'stately'::text));
CREATE UNIQUE INDEX j9ef8a87ca488aa0ec232feec37bbd0caf992f0d2067c094634cdced3_i4 ON pgboss.j9ef8a87ca488aa0ec232feec37bbd0caf992f0d2067c094634cdced3 USING btree (name, singleton_on, COALESCE(singleton_key, ''::text)) WHERE ((state <> 'cancelled'::pgboss.job_state) AND (singleton_on IS NOT NULL));
CREATE INDEX j9ef8a87ca488aa0ec232feec37bbd0caf992f0d2067c094634cdced3_i5 ON pgboss.j9ef8a87ca488aa0ec232feec37bbd0caf992f0d2067c094634cdced3 USING btree (name, start_after) INCLUDE (priority, created_on, id) WHERE (state < 'active'::pgboss.job_state);
CREATE UNIQUE INDEX jc82bd137434cdcb03783898a4a328f5df116ade7e92a1bf38ef7781b_i1 ON pgboss.jc82bd137434cdcb03783898a4a328f5df116ade7e92a1bf38ef7781b USING btree (name, COALESCE(singleton_key, ''::text)) WHERE ((state = 'created'::pgboss.job_state) AND (policy = 'short'::text));
CREATE UNIQUE INDEX jc82bd137434cdcb03783898a4a328f5df116ade7e92a1bf38ef7781b_i2 ON pgboss.jc82bd137434cdcb03783898a4a328f5df116ade7e92a1bf38ef7781b USING btree (name, COALESCE(singleton_key, ''::text)) WHERE ((state = 'active'::pgboss.job_state) AND (policy = 'singleton'::text));
CREATE UNIQUE INDEX jc82bd137434cdcb03783898a4a328f5df116ade7e92a1bf38ef7781b_i3 ON pgboss.jc82bd137434cdcb03783898a4a328f5df116ade7e92a1bf38ef7781b USING btree (name, state, COALESCE(singleton_key, ''::text)) WHERE ((state <= 'active'::pgboss.job_state) AND (policy = 'stately'::text));
CREATE UNIQUE INDEX jc82bd137434cdcb03783898a4a328f5df116ade7e92a1bf38ef7781b_i4 ON pgboss.jc82bd137434cdcb03783898a4a328f5df116ade7e92a1bf38ef7781b USING btree (name, singleton_on, COALESCE(singleton_key, ''::text)) WHERE ((state <> 'cancelled'::pgboss.job_state) AND (singleton_on IS NOT NULL));
CREATE INDEX jc82bd137434cdcb03783898a4a328f5df116ade7e92a1bf38ef7781b_i5 ON pgboss.jc82bd137434cdcb03783898a4a328f5df116ade7e92a1bf38ef7781b USING btree (name, start_after) INCLUDE (priority, created_on, id) WHERE (state < 'active'::pgboss.job_state);
CREATE UNIQUE INDEX je8fdfcdb6be84e1bc6188992c6e898490f8a9537e1ec9ef24b3e06d5_i1 ON pgboss.je8fdfcdb6be84e1bc6188992c6e898490f8a9537e1ec9ef24b3e06d5 USING btree (name, COALESCE(singleton_key, ''::text)) WHERE ((state = 'created'::pgboss.job_state) AND (policy = 'short'::text));
CREATE UNIQUE INDEX je8fdfcdb6be84e1bc6188992c6e898490f8a9537e1ec9ef24b3e06d5_i2 ON pgboss.je8fdfcdb6be84e1bc6188992c6e898490f8a9537e1ec9ef24b3e06d5 USING btree (name, COALESCE(singleton_key, ''::text)) WHERE ((state = 'active'::pgboss.job_state) AND (policy = 'singleton'::text));
CREATE UNIQUE INDEX je8fdfcdb6be84e1bc6188992c6e898490f8a9537e1ec9ef24b3e06d5_i3 ON pgboss.je8fdfcdb6be84e1bc6188992c6e898490f8a9537e1ec9ef24b3e06d5 USING btree (name, state, COALESCE(singleton_key, ''::text)) WHERE ((state <= 'active'::pgboss.job_state) AND (policy = 'stately'::text));
CREATE UNIQUE INDEX je8fdfcdb6be84e1bc6188992c6e898490f8a9537e1ec9ef24b3e06d5_i4 ON pgboss.je8fdfcdb6be84e1bc6188992c6e898490f8a9537e1ec9ef24b3e06d5 USING btree (name, singleton_on, COALESCE(singleton_key, ''::text)) WHERE ((state <> 'cancelled'::pgboss.job_state) AND (singleton_on IS NOT NULL));
CREATE INDEX je8fdfcdb6be84e1bc6188992c6e898490f8a9537e1ec9ef24b3e06d5_i5 ON pgboss.je8fdfcdb6be84e1bc6188992c6e898490f8a9537e1ec9ef24b3e06d5 USING btree (name, start_after) INCLUDE (priority, created_on, id) WHERE (state < 'active'::pgboss.job_state);
CREATE INDEX "IdempotencyKey_expiresAt_idx" ON public."IdempotencyKey" USING btree ("expiresAt");
CREATE INDEX "Order_guestId_number_idx" ON public."Order" USING btree ("guestId", number);
CREATE INDEX "Payment_orderId_idx" ON public."Payment" USING btree ("orderId");
ALTER INDEX pgboss.job_pkey ATTACH PARTITION pgboss.j267a6c8fceeabee91a9dd84e127c28f42055200b671357c60c4989ee_pkey;
ALTER INDEX pgboss.job_pkey ATTACH PARTITION pgboss.j30f522168b6b4f3ddb4fe5475a3b61dfba43ee59b4c685a24d3c14a9_pkey;
ALTER INDEX pgboss.job_pkey ATTACH PARTITION pgboss.j9ef8a87ca488aa0ec232feec37bbd0caf992f0d2067c094634cdced3_pkey;
ALTER INDEX pgboss.job_pkey ATTACH PARTITION pgboss.jc82bd137434cdcb03783898a4a328f5df116ade7e92a1bf38ef7781b_pkey;
ALTER INDEX pgboss.job_pkey ATTACH PARTITION pgboss.je8fdfcdb6be84e1bc6188992c6e898490f8a9537e1ec9ef24b3e06d5_pkey;
ALTER TABLE ONLY lab.charge_lanes
    ADD CONSTRAINT charge_lanes_guest_id_fkey FOREIGN KEY (guest_id) REFERENCES lab.guests(id) ON DELETE CASCADE;
ALTER TABLE ONLY pgboss.j267a6c8fceeabee91a9dd84e127c28f42055200b671357c60c4989ee
    ADD CONSTRAINT dlq_fkey FOREIGN KEY (dead_letter) REFERENCES pgboss.queue(name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY pgboss.j30f522168b6b4f3ddb4fe5475a3b61dfba43ee59b4c685a24d3c14a9
    ADD CONSTRAINT dlq_fkey FOREIGN KEY (dead_letter) REFERENCES pgboss.queue(name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY pgboss.j9ef8a87ca488aa0ec232feec37bbd0caf992f0d2067c094634cdced3
    ADD CONSTRAINT dlq_fkey FOREIGN KEY (dead_letter) REFERENCES pgboss.queue(name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY pgboss.jc82bd137434cdcb03783898a4a328f5df116ade7e92a1bf38ef7781b
    ADD CONSTRAINT dlq_fkey FOREIGN KEY (dead_letter) REFERENCES pgboss.queue(name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY pgboss.je8fdfcdb6be84e1bc6188992c6e898490f8a9537e1ec9ef24b3e06d5
    ADD CONSTRAINT dlq_fkey FOREIGN KEY (dead_letter) REFERENCES pgboss.queue(name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY pgboss.j267a6c8fceeabee91a9dd84e127c28f42055200b671357c60c4989ee
    ADD CONSTRAINT q_fkey FOREIGN KEY (name) REFERENCES pgboss.queue(name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY pgboss.j30f522168b6b4f3ddb4fe5475a3b61dfba43ee59b4c685a24d3c14a9
    ADD CONSTRAINT q_fkey FOREIGN KEY (name) REFERENCES pgboss.queue(name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY pgboss.j9ef8a87ca488aa0ec232feec37bbd0caf992f0d2067c094634cdced3
    ADD CONSTRAINT q_fkey FOREIGN KEY (name) REFERENCES pgboss.queue(name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY pgboss.jc82bd137434cdcb03783898a4a328f5df116ade7e92a1bf38ef7781b
    ADD CONSTRAINT q_fkey FOREIGN KEY (name) REFERENCES pgboss.queue(name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY pgboss.je8fdfcdb6be84e1bc6188992c6e898490f8a9537e1ec9ef24b3e06d5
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
