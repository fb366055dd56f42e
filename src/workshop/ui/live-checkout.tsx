import Image from "next/image";
import { useRef, useState, type MouseEvent, type ReactNode } from "react";
import type { Play } from "../../../workshop/harness/protocol";
import { BUTTONS, doubleClickOf, MOST_MUGS, SCENARIOS } from "../../../workshop/harness/scenario-list";
import styles from "./live.module.css";

/** The usual limit of a double click. Going by time also counts two taps, and two presses of Enter. */
const DOUBLE_CLICK_MS = 500;

export function LiveCheckout({ name, onPress }: { name: string; onPress: (play: Play) => void }): ReactNode {
  const [mugs, setMugs] = useState(2);
  const lastClickAt = useRef(-Infinity);

  function placeOrder({ detail, timeStamp }: MouseEvent): void {
    const isSecond = detail > 1 || timeStamp - lastClickAt.current < DOUBLE_CLICK_MS;
    lastClickAt.current = timeStamp;
    onPress({ scenario: isSecond ? doubleClickOf(name) : "click", mugs });
  }

  return (
    <>
      <div className={styles.row}>
        <Image src="/products/mug.svg" alt="" width={80} height={50} />
        <label className={styles.row}>
          Mugs
          <select className="button" value={mugs} onChange={(event) => setMugs(Number(event.target.value))}>
            {Array.from({ length: MOST_MUGS }, (_, index) => (
              <option key={index}>{index + 1}</option>
            ))}
          </select>
        </label>
        <button className="button primary" onClick={placeOrder}>
          Place order
        </button>
        <span className="muted">Try a double click.</span>
      </div>
      <div role="group" aria-label="Failures" className={styles.row}>
        <span className="muted">Or order with a failure:</span>
        {BUTTONS[name]?.map((scenario) => (
          <button key={scenario} className="button" onClick={() => onPress({ scenario, mugs })}>
            {SCENARIOS[scenario].label}
          </button>
        ))}
      </div>
    </>
  );
}
