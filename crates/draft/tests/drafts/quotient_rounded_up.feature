Feature: Vials
  Background:
    Given the vial size is 250 mg
  Scenario Outline: Vials needed
    When the pharmacist prepares a dose of <d> mg
    Then the vials used should be <v>
    Examples:
      | d | v |
      | 100 | 1 |
      | 250 | 1 |
      | 260 | 2 |
      | 900 | 4 |
