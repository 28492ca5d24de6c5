Feature: Sensor average
  Scenario Outline: Mean of two
    Given the left reading is <l>
    And the right reading is <r>
    When the filter runs
    Then the estimate should be <e>
    Examples:
      | l  | r  | e  |
      | 10 | 20 | 15 |
      | 4  | 8  | 6  |
      | 30 | 10 | 20 |
