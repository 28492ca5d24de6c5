Feature: Pay
  Scenario Outline: Weekly pay
    Given the hourly rate is <r>
    When an employee works <h> hours
    Then the pay should be <p>
    Examples:
      | r  | h  | p   |
      | 10 | 30 | 300 |
      | 20 | 40 | 800 |
      | 10 | 45 | 500 |
      | 20 | 42 | 880 |
