Feature: Infusion time
  Scenario Outline: Duration
    When the nurse programs <v> ml at <r> ml/h
    Then the duration should be <d> minutes
    Examples:
      | v   | r   | d   |
      | 100 | 50  | 120 |
      | 250 | 500 | 30  |
      | 30  | 20  | 90  |
