import { useId, type ReactNode } from "react";
import { TEST_CARDS, type TestCard } from "../input";
import styles from "./form.module.css";

interface Props {
  label?: string;
  value: TestCard;
  disabled?: boolean;
  onChange: (card: TestCard) => void;
}

export function CardChoice({ label = "Test card", value, disabled, onChange }: Props): ReactNode {
  const id = useId();
  return (
    <div className={styles.field}>
      <label htmlFor={id}>{label}</label>
      <select
        id={id}
        value={value}
        disabled={disabled}
        onChange={({ target }) => onChange(target.value as TestCard)}
      >
        {TEST_CARDS.map((card) => (
          <option key={card.id} value={card.id}>
            {`•••• ${card.last4} · ${card.label}`}
          </option>
        ))}
      </select>
    </div>
  );
}
